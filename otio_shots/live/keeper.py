"""Keeping the timeline on disk while a stream runs."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path

from otio_shots.errors import OtioShotsError
from otio_shots.exports.formats import format_of
from otio_shots.exports.options import ExportOptions
from otio_shots.exports.write import write
from otio_shots.values import Detection

# The rest after a write is this many times as long as the write, within these bounds.
_REST_RATIO, _SHORTEST_REST_SECONDS, _STALEST_SECONDS = 30, 2, 28


class Keeper:
    """Writes on a thread of its own, so that a long timeline or a slow disk holds up no event."""

    def __init__(self, outputs: tuple[Path, ...], options: ExportOptions, *, force: bool):
        # A review page decodes pictures from the media, so it waits for the end.
        self.pages = tuple(output for output in outputs if format_of(output) == "html")
        self._outputs = tuple(output for output in outputs if output not in self.pages)
        self._options, self._force = options, force
        self._thread = ThreadPoolExecutor(1, "otio-shots timeline")
        self._writing: Future[tuple[str, ...]] | None = None
        self._due = 0.0
        self._written: object = None
        self._said: set[str] = set()

    def refresh(self, state: object, detection: Callable[[], Detection]) -> list[str]:
        """Start a write if one is due and `state` has changed. Return new warnings of the last one."""
        if self._writing and not self._writing.done():
            return []
        warnings = self._outcome()
        if self._outputs and state != self._written and (began := time.monotonic()) >= self._due:
            self._written, self._writing = state, self._thread.submit(self._write, detection(), began)
        return warnings

    def complete(self, detection: Callable[[], Detection]) -> list[str]:
        """Write the last timeline, and wait for it. This time a failure is raised."""
        if not (self._outputs or self.pages):
            return []
        final = detection()
        with self._thread:
            try:
                # On the same thread, whose memory from the writes before is free again.
                last = self._thread.submit(self._write, final, 0).result
            except RuntimeError:
                # Python is exiting, and has ended that thread.
                last = partial(self._write, final, 0)
        return self._new(last() + write(final, self.pages, self._options).warnings)

    def _outcome(self) -> list[str]:
        writing, self._writing = self._writing, None
        try:
            return self._new(writing.result()) if writing else []
        except OtioShotsError as error:
            # A disk that is full now may not be later, and a live source does not come again.
            self._written = None
            return self._new((str(error),))

    def _new(self, warnings: tuple[str, ...]) -> list[str]:
        new = [warning for warning in warnings if warning not in self._said]
        self._said.update(new)
        return new

    def _write(self, detection: Detection, began: float) -> tuple[str, ...]:
        try:
            return write(detection, self._outputs, self._options, force=self._force).warnings
        finally:
            took = time.monotonic() - began
            # A file is at its oldest just before the next one lands: two writes and a rest.
            rest = max(min(_REST_RATIO * took, _STALEST_SECONDS - 2 * took), _SHORTEST_REST_SECONDS, took)
            self._due = began + took + rest
