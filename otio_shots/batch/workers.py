"""Where jobs run: in this process, on this machine's cores, or on a cluster."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue

from otio_shots.batch.attempt import Frames, Result
from otio_shots.batch.processes import Processes
from otio_shots.errors import OptionError
from otio_shots.job import Job

type News = Frames | Result


class Workers:
    """Takes jobs without blocking, and hands their progress and results to the thread that asks."""

    def __init__(self) -> None:
        # Each entry is a call, so that an error in another thread is raised in the one that asks.
        self._news: SimpleQueue[tuple[Job, Callable[[], News]]] = SimpleQueue()

    def submit(self, job: Job, size: int | None = None) -> None:
        raise NotImplementedError

    def close(self) -> None:
        """Abandon the jobs that have not finished."""
        raise NotImplementedError

    def news(self, wait_seconds: float) -> Iterator[tuple[Job, News]]:
        """Yield all that has happened, after waiting at most that long for the first."""
        with suppress(Empty):
            job, read = self._news.get(timeout=wait_seconds)
            while True:
                yield job, read()
                job, read = self._news.get_nowait()


class LocalWorkers(Workers):
    def __init__(self, count: int):
        super().__init__()
        self._processes = Processes()
        self._threads = ThreadPoolExecutor(count)

    def submit(self, job: Job, size: int | None = None) -> None:
        def report(frames: Frames) -> None:
            self._news.put((job, lambda: frames))

        future = self._threads.submit(self._processes.run, job, report, size)
        future.add_done_callback(lambda done: self._news.put((job, done.result)))

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._processes.close()
        self._threads.shutdown()


def start_workers(count: int | None, scheduler: str | None, warn: Callable[[str], None]) -> Workers:
    if scheduler is None:
        return LocalWorkers(count or os.process_cpu_count() or 1)
    try:
        from otio_shots.batch.cluster import ClusterWorkers
    except ModuleNotFoundError:
        raise OptionError("--scheduler needs Dask; install otio-shots with its extra `dask`") from None
    return ClusterWorkers(scheduler, warn)
