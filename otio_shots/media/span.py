"""The range of frames that the options ask for, and what became of each frame in it."""

from otio_shots.errors import OptionError
from otio_shots.options import Options
from otio_shots.timecode import frames_in_a_day
from otio_shots.times import Time
from otio_shots.values import Damage, Media

CORRUPT = "corrupt frames"


def _frame_at(time: Time, media: Media) -> int:
    """A timecode below that of the first frame lies after midnight, if the media can reach so far."""
    frame = time.frames(media.rate, media.start_timecode, media.drop_frame)
    day = frames_in_a_day(media.rate, media.drop_frame)
    return frame + day if frame < 0 and frame + day <= max(media.frames, day // 2) else frame


class Span:
    """Lets each sound frame of the range through once, and lists the others as `damage`.

    `stop` is where the options end the range, if they do. `end` is how far the frames have reached.
    """

    def __init__(self, media: Media, options: Options):
        try:
            start, self.stop = (
                _frame_at(time, media) if time else None for time in (options.start, options.end)
            )
        except ValueError as error:
            raise OptionError(str(error)) from None
        self.start = start or 0
        if self.start < 0:
            raise OptionError("start lies before the first frame's timecode")
        if self.stop is not None and self.stop <= self.start:
            raise OptionError("end must come after start")
        self.end = 0
        self.passed = False
        self.damage: list[Damage] = []
        self._due = self.start
        self._in_damage = False

    def holds(self, frame: int) -> bool:
        return self.start <= frame and (self.stop is None or frame < self.stop)

    def admit(self, frame: int, length: int, sound: bool, after_loss: bool = False) -> bool:
        """Tell whether to analyse the next frame, which is shown for `length` frames."""
        self.passed = self.stop is not None and frame >= self.stop
        reached = frame + max(length, 1)
        self.end = min(reached, self.stop or reached)
        self._in_damage |= after_loss and frame > self._due
        if self.passed or frame < self._due:
            return False
        if sound:
            self._end_damage(frame)
            self._due = frame + 1
        self._in_damage = not sound
        return sound

    def lose(self, end: int) -> None:
        """Note that nothing could be decoded from the last frame up to `end`."""
        self.end = max(self.end, min(end, self.stop or end))
        self._in_damage = True

    def close(self) -> None:
        self._end_damage(self.end)

    def _end_damage(self, end: int) -> None:
        if self._in_damage and end > self._due:
            self.damage.append(Damage(self._due, end, CORRUPT))
        self._in_damage = False
