"""The watcher: from changes in the folder to jobs, and from their results to records."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache
from pathlib import Path

from otio_shots.batch.attempt import Failure, Frames, Result
from otio_shots.batch.folders import videos_in
from otio_shots.batch.workers import Workers
from otio_shots.errors import OutputError
from otio_shots.job import Job
from otio_shots.watcher.notices import Notices
from otio_shots.watcher.places import Places
from otio_shots.watcher.state import State
from otio_shots.watcher.verdict import verdict
from otio_shots.watcher.waiting import Ticket, Waiting

_TICK_SECONDS = 0.2
_SHORTEST_RESCAN_SECONDS = 2
# Rescans get this share of a core, and of the time, which on a share is the server's.
_RESCAN_CPU_SHARE, _RESCAN_TIME_SHARE = 0.008, 0.2


class Watcher:
    """`make_job` takes a video and the folder for its outputs. `warn` hears of each trouble once."""

    def __init__(
        self,
        places: Places,
        state: State,
        workers: Workers,
        make_job: Callable[[Path, Path], Job],
        warn: Callable[[str], None],
        settle_seconds: float,
    ):
        self._places, self._state, self._workers, self._make_job = places, state, workers, make_job
        self._warn = cache(warn)
        self._notices = Notices(places.folder)
        self._waiting = Waiting(places, settle_seconds)
        self._running: dict[Path, tuple[str, Ticket]] = {}

    def once(self) -> Iterator[tuple[Path, Result]]:
        """Give each video that is there one try."""
        unreadable: list[str] = []
        self._scan(unreadable.append)
        yield from ((self._places.folder, Failure(reason)) for reason in unreadable)
        while self._waiting.tickets or self._running:
            for name in self._start_due():
                self._warn(f"{self._places.folder / name}: is still arriving, and is left for the next run")
            yield from self._collect(again=False)
        self._state.save()

    def forever(self, rescan_seconds: float | None) -> Iterator[tuple[Path, Result]]:
        with closing(self._notices):
            try:
                self._notices.start()
            except OSError as error:
                self._warn(f"{self._places.folder}: sends no events, so only rescans find videos: {error}")
            next_scan = time.monotonic()
            while True:
                if self._notices.take_loss() or time.monotonic() >= next_scan:
                    affordable = self._scan(self._warn)
                    next_scan = time.monotonic() + (rescan_seconds or affordable)
                for name in [*self._notices.take(), *self._start_due()]:
                    self._look_at(name)
                yield from self._collect(again=True)

    def _scan(self, unreadable: Callable[[str], None]) -> float:
        """Return how long to rest after a scan of this cost."""
        began, began_cpu = time.monotonic(), time.thread_time()
        for name in videos_in(self._places.folder, unreadable):
            self._look_at(name)
        self._save()
        return max(
            _SHORTEST_RESCAN_SECONDS,
            (time.thread_time() - began_cpu) / _RESCAN_CPU_SHARE,
            (time.monotonic() - began) / _RESCAN_TIME_SHARE,
        )

    def _look_at(self, name: str) -> None:
        # Nothing follows from a disappearance, because a dropped mount looks like one.
        stamp = self._places.stamp(name)
        is_pending = stamp and self._state.get(name, stamp).status == "pending"
        if stamp and is_pending and self._places.folder / name not in self._running:
            self._waiting.add(name, stamp)

    def _start_due(self) -> list[str]:
        """Return the names that were due, but are still arriving."""
        whole, arriving = self._waiting.take_due(self._notices.unclosed)
        for name, ticket in whole.items():
            # The record of an earlier version goes first, since its timeline is about to.
            self._state.put(name, self._state.get(name, ticket.stamp))
        if whole:
            self._save()
        for name, ticket in whole.items():
            job = self._make_job(self._places.folder / name, self._places.output_folder(name))
            self._running[job.video] = name, ticket
            self._workers.submit(job, ticket.stamp.size)
        return arriving

    def _collect(self, *, again: bool) -> Iterator[tuple[Path, Result]]:
        for job, result in self._workers.news(_TICK_SECONDS):
            if isinstance(result, Frames):
                continue
            name, ticket = self._running.pop(job.video)
            if self._places.stamp(name) != ticket.stamp:
                if again:
                    self._look_at(name)
                else:
                    self._warn(f"{job.video}: changed while it was read, and is left for the next run")
                continue
            before, record = self._state.get(name, ticket.stamp), verdict(job, ticket.stamp, result)
            self._state.put(name, record)
            self._save()
            if record.status == "pending" and again:
                self._waiting.retry(name, ticket)
                if record == before:
                    continue
            yield (
                job.video,
                Failure(f"{job.video}: {record.detail}") if isinstance(result, Failure) else result,
            )

    def _save(self) -> None:
        try:
            self._state.save()
        except OutputError as error:
            self._warn(f"{error}; trying again")
