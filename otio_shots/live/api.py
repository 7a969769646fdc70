"""`stream`, for Python callers."""

import os
import weakref
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Self

from otio_shots.exports.options import ExportOptions
from otio_shots.live.events import Event
from otio_shots.live.run import Run
from otio_shots.media.streams.sources import SourceLike
from otio_shots.options import Options
from otio_shots.values import Detection

RECONNECT_SECONDS = 60


class Stream(Iterator[Event]):
    """The events of a source, which is opened when the first is asked for. `stream` makes one.

    The recording and the timeline are completed however it is left: by `close`, a `with` block, Ctrl-C,
    dropping it or exiting.
    """

    def __init__(self, run: Run):
        self._run = run
        weakref.finalize(self, run.close)

    def __next__(self) -> Event:
        return next(self._run.events)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def stop(self) -> None:
        """Have the events run to their `end` soon. This may be called from a signal handler or any thread."""
        self._run.stop()

    def close(self) -> None:
        """Stop, and complete the files without yielding the last events."""
        self._run.close()

    def detection(self) -> Detection:
        """Return the shots and sequences so far; after `end`, those that `detect` would find."""
        return self._run.detection()


def stream(
    source: SourceLike,
    *,
    output: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
    export: ExportOptions | None = None,
    record: str | os.PathLike[str] | IO[bytes] | None = None,
    timeout: float | None = None,
    reconnect: float = RECONNECT_SECONDS,
    force: bool = False,
    **options: object,
) -> Stream:
    """Yield each boundary, shot and sequence of a source as soon as it is certain, as a dictionary.

    Parameters
    ----------
    source
        A path, a URL, a file that is open in binary mode, or "-" for standard input.
    output
        One timeline or several to keep on disk; the suffix picks the format.
    export
        How those name their media.
    record
        A path or a binary file to copy the stream to. The timelines point at the path.
    timeout
        Seconds with no data that count as a stall: 10 for a URL and 30 for a pipe, unless given.
    reconnect
        Seconds to go on trying when a live URL is lost.
    force
        Replace a recording that exists.
    **options
        As for `detect`.

    Raises
    ------
    InputError
        If no frame can be read. Later trouble with the source is told in the events.
    OutputError
        If the recording or the last timeline cannot be written.
    """
    run = Run(
        source,
        Options.parse(**options),
        outputs=(Path(output),) if isinstance(output, str | os.PathLike) else tuple(map(Path, output)),
        export=export or ExportOptions(),
        record=Path(record) if isinstance(record, str | os.PathLike) else record,
        timeout=timeout,
        reconnect=reconnect,
        force=force,
    )
    return Stream(run)
