"""The one pipeline that the command, the adapter, the stream filter and the watcher all drive."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from otio_shots.errors import InputError
from otio_shots.media.ahead import ahead
from otio_shots.media.container import open_file
from otio_shots.media.reader import VideoReader
from otio_shots.options import Options
from otio_shots.sequences.grouping import group
from otio_shots.sequences.keyframes import KeyframeSampler
from otio_shots.sequences.provisional import ProvisionalSequences
from otio_shots.sequences.sequencer import Sequencer
from otio_shots.sequences.settings import Settings
from otio_shots.shots.finder import FILE_BLOCK, BoundaryFinder
from otio_shots.shots.gaps import fill_gaps
from otio_shots.values import Boundary, Damage, Detection, Media, Sequence, Shot, Thumbnail

type Finding = Boundary | Shot | Sequence
type Progress = Callable[[int, int], None]


class Analysis:
    """Thumbnails in; shots and provisional sequences out as they close, and a `Detection` at any time.

    Provisional sequences cost a little for each shot, so `provisional=False` leaves them out.
    """

    def __init__(
        self,
        rate: Fraction,
        options: Options,
        *,
        start: int = 0,
        block: int = FILE_BLOCK,
        provisional: bool = True,
    ):
        self.finder = BoundaryFinder(rate, options, start=start, block=block)
        self._keyframes = KeyframeSampler()
        self.sequencer = Sequencer(rate, Settings.of(options))
        self._provisional = ProvisionalSequences(self.sequencer, start) if provisional else None
        self._start = start
        self._opening: Boundary | None = None

    def push(self, thumbnail: Thumbnail) -> list[Finding]:
        """Return each boundary that is now certain, the shot that it closes, and any sequence behind it."""
        self._keyframes.push(thumbnail)
        events = self._close_shots(self.finder.push(thumbnail))
        self._keyframes.settle(self.finder.settled)
        return events

    def finish(self, end: int) -> list[Finding]:
        """Return the remaining findings; the last shot and the last sequence end at `end`."""
        events = [*self._close_shots(self.finder.finish(end)), self._close_shot(end, None)]
        return [*events, *(self._provisional.finish(end) if self._provisional else ())]

    def detection(self, media: Media, damage: Iterable[Damage] = ()) -> Detection:
        """Return the shots closed so far, grouped into sequences."""
        shots, threshold = self.sequencer.shots(), self.sequencer.threshold()
        return Detection(media, shots, group(shots, threshold), threshold, tuple(damage))

    def _close_shots(self, boundaries: list[Boundary]) -> list[Finding]:
        events: list[Finding] = []
        for boundary in boundaries:
            events += [boundary, self._close_shot(boundary.frame, boundary)]
            events += self._provisional.advance() if self._provisional else ()
            self._start, self._opening = boundary.frame, boundary
        return events

    def _close_shot(self, end: int, closing: Boundary | None) -> Shot:
        shot = Shot(self._start, end, self._opening, self.finder.is_black(self._start, end))
        self.sequencer.add(shot, self._keyframes.close(shot, closing))
        return shot


def analyse_file(path: Path, options: Options, progress: Progress | None = None) -> Detection:
    """`detect`, with options that are already checked."""
    with open_file(path, options.rate) as container:
        reader = VideoReader(container, str(path), options, coarse=not options.every_frame)
        analysis = Analysis(reader.media.rate, options, start=reader.start, provisional=False)
        thumbnail = None
        with closing(ahead(reader.frames())) as frames:
            for thumbnail in fill_gaps(frames):
                analysis.push(thumbnail)
                if progress:
                    done = thumbnail.frame + 1 - reader.start
                    progress(done, max(reader.end - reader.start, done))
    if thumbnail is None:
        raise InputError(f"{path}: no frame of its video can be decoded")
    analysis.finish(reader.end)
    return analysis.detection(replace(reader.media, path=os.path.abspath(path)), reader.damage)  # noqa: PTH100


def detect(path: str | os.PathLike[str], *, progress: Progress | None = None, **options: object) -> Detection:
    """Find the shots and sequences of a video file.

    Parameters
    ----------
    path
        The video.
    progress
        Called with the frames done and the frames expected.
    **options
        The command's options with underscores, such as ``min_shot="0.5s"`` or ``sensitivity=0.7``.

    Raises
    ------
    InputError
        If the file holds no video that can be read. Partial damage is listed in `Detection.damage`.
    OptionError
        If an option is unknown or its value is not allowed.
    """
    return analyse_file(Path(path), Options.parse(**options), progress)
