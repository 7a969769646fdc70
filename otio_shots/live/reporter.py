"""One analysis, told as events."""

from dataclasses import replace

from otio_shots.live import events
from otio_shots.live.events import Event, Notice
from otio_shots.options import Options
from otio_shots.pipeline import Analysis, Finding
from otio_shots.shots.finder import FILE_BLOCK, LIVE_BLOCK
from otio_shots.values import Boundary, Damage, Detection, Media, Sequence, Shot, Thumbnail, sequence_name


class Reporter:
    """`end` is how far the frames have come. `damage` is what the timeline will be marked with."""

    def __init__(self, media: Media, options: Options, start: int):
        self.media, self.start, self.end = media, start, start
        self.damage: list[Damage] = []
        self._analysis = Analysis(media.rate, options, start=start, block=LIVE_BLOCK)
        self._opening: Boundary | None = None
        self._shots = 0
        self._finished = False

    def push(self, thumbnail: Thumbnail, *, more: bool = False) -> list[Event]:
        """With `more`, later frames are at hand, so this one may wait and be analysed with them, for less."""
        self._analysis.finder.block = FILE_BLOCK if more else LIVE_BLOCK
        self.end = thumbnail.frame + 1
        return self._tell(self._analysis.push(thumbnail))

    def note(self, notice: Notice | Damage) -> Event:
        if isinstance(notice, Damage):
            self.damage.append(notice)
            notice = events.found(notice)
        return events.event(notice, self.media)

    def finish(self, end: int, reason: str) -> list[Event]:
        self.end, self._finished = max(end, self.end), True
        last = self._tell(self._analysis.finish(self.end))
        details = {"reason": reason, "shots": self._shots, "damaged": bool(self.damage)}
        return [*last, self.note(Notice("end", self.end, details))]

    def _tell(self, findings: list[Finding]) -> list[Event]:
        for finding in findings:
            self._opening = finding if isinstance(finding, Boundary) else self._opening
            self._shots += isinstance(finding, Shot)
        return [self.note(events.found(finding)) for finding in findings]

    def detection(self) -> Detection:
        """Return all so far. The open shot reaches to the newest frame, in the last sequence."""
        media = replace(self.media, frames=max(self.media.frames, self.end))
        closed = self._analysis.detection(media, self.damage)
        start = self._opening.frame if self._opening else self.start
        if self._finished or start >= self.end:
            return closed
        *earlier, last = closed.sequences or [Sequence(start, start, sequence_name(1))]
        shot = Shot(start, self.end, self._opening, breaking_distance=0.0 if closed.shots else float("inf"))
        return replace(closed, shots=(*closed.shots, shot), sequences=(*earlier, replace(last, end=self.end)))
