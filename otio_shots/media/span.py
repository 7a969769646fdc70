"""The range of frames that the options ask for, and what became of each frame in it."""

from otio_shots.errors import OptionError
from otio_shots.options import Options
from otio_shots.values import Damage, Media


class Span:
    """Lets each sound frame of the range through once, and lists the others as `damage`.

    `stop` is where the options end the range, if they do. `end` is how far the frames have reached.
    """

    def __init__(self, media: Media, options: Options):
        try:
            start, self.stop = (
                time.frames(media.rate, media.start_timecode) if time else None
                for time in (options.start, options.end)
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

    def admit(self, frame: int, length: int, sound: bool) -> bool:
        """Tell whether to analyse the next frame, which is shown for `length` frames."""
        self.passed = self.stop is not None and frame >= self.stop
        reached = frame + max(length, 1)
        self.end = min(reached, self.stop or reached)
        if self.passed or frame < self._due:
            return False
        if sound:
            self._end_damage(frame)
            self._due = frame + 1
        self._in_damage = not sound
        return sound

    def close(self) -> None:
        self._end_damage(self.end)

    def _end_damage(self, end: int) -> None:
        if self._in_damage:
            self.damage.append(Damage(self._due, end, "corrupt frames"))
        self._in_damage = False
