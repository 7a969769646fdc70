"""Running jobs on a Dask cluster whose workers see the files under the same paths."""

import logging
import os
import secrets
import socket
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from distributed import Client, Future, KilledWorker

from otio_shots import __version__
from otio_shots.batch.attempt import Failure, Result
from otio_shots.batch.leftovers import remove_leftovers
from otio_shots.batch.processes import Processes
from otio_shots.batch.workers import Workers
from otio_shots.errors import OtioShotsError
from otio_shots.job import Job

_CONNECT_SECONDS = 10
# On a worker. A crash there would otherwise take other users' tasks with it, on one worker after another.
_PROCESSES = Processes()


def _run(job: Job, size: int | None, version: str) -> Result:
    worker = f"the worker on {socket.gethostname()}"
    if version != __version__:
        return Failure(f"{job.video}: {worker} has otio-shots {__version__}, not {version}", passing=True)
    if not os.path.exists(job.video):  # noqa: PTH110
        return Failure(f"{job.video}: no such file for {worker}", passing=True)
    return _PROCESSES.run(job, lambda frames: None, size)


def _absolute(job: Job) -> Job:
    """Workers have current folders of their own."""
    options = replace(job.options, model=job.options.model and job.options.model.absolute())
    outputs = tuple(output.absolute() for output in job.outputs)
    return replace(job, video=job.video.absolute(), outputs=outputs, options=options)


def _connect(address: str) -> Any:
    # We report in one line what Dask logs with a traceback.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    # In two steps, because a client that failed to start and is not closed holds up the exit.
    client: Any = Client.__new__(Client)
    try:
        client.__init__(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        with suppress(AttributeError):
            client.close()
        raise OtioShotsError(f"{address}: no Dask scheduler can be reached there: {error}") from None
    return client


class ClusterWorkers(Workers):
    def __init__(self, address: str, warn: Callable[[str], None]):
        super().__init__()
        self._address = address
        self._client = _connect(address)
        if not self._client.nthreads():
            warn(f"{address}: the Dask scheduler has no workers yet; waiting for one")
        # Dask drops a task whose future nobody holds.
        self._futures: set[Future[Result]] = set()
        self._folders: set[Path] = set()

    def _lost(self) -> OtioShotsError:
        return OtioShotsError(f"{self._address}: the connection to the Dask scheduler was lost")

    def submit(self, job: Job, size: int | None = None) -> None:
        if self._client.status != "running":
            raise self._lost()
        key = f"otio_shots-{secrets.token_hex(16)}"
        future = self._client.submit(_run, _absolute(job), size, __version__, key=key)
        self._futures.add(future)
        self._folders.update(output.parent for output in job.outputs)
        future.add_done_callback(lambda _: self._news.put((job, lambda: self._result(job, future))))

    def _result(self, job: Job, future: Future[Result]) -> Result:
        self._futures.discard(future)
        try:
            result: Result = future.result()
        except CancelledError:
            raise self._lost() from None
        except KilledWorker:
            return Failure(f"{job.video}: each worker that took it died", passing=True)
        except Exception as error:
            return Failure(f"{job.video}: a worker could not run it: {error!r}", passing=True)
        return result

    def close(self) -> None:
        self._client.close()
        # A worker that died may have been writing.
        remove_leftovers(self._folders)
