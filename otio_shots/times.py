"""Lengths and positions as users write them: `1.5`, `1.5s`, `12f`, `1:30.5` or a timecode."""

import re
from dataclasses import dataclass
from fractions import Fraction

from otio_shots.timecode import parse_timecode

_NUMBER = r"(?:\d{1,9}(?:\.\d{0,20})?|\.\d{1,20})"
_CLOCK = re.compile(rf"(?:(?:(\d{{1,4}}):)?(\d{{1,4}}):)?({_NUMBER})s?", re.ASCII)
_FRAMES = re.compile(r"(\d{1,12})f", re.ASCII)
_TIMECODE = re.compile(r"\d{1,2}[:;]\d\d[:;]\d\d[:;]\d{2,3}", re.ASCII)


@dataclass(frozen=True, slots=True)
class Time:
    """A time whose frame count is known only once the rate is. A bare number means seconds."""

    text: str

    @classmethod
    def parse(cls, value: object) -> Time:
        if isinstance(value, cls):
            return value
        text = f"{float(value):.9f}" if isinstance(value, float | Fraction) else str(value).strip()
        if not any(form.fullmatch(text) for form in (_CLOCK, _FRAMES, _TIMECODE)):
            raise ValueError("give seconds (1.5), frames (12f), a clock time (1:30.5) or a timecode")
        return cls(text)

    def frames(self, rate: Fraction, start_timecode: int = 0, drop_frame: bool | None = None) -> int:
        """Return the frame count. A timecode counts from `start_timecode`, in the media's own way."""
        if count := _FRAMES.fullmatch(self.text):
            return int(count[1])
        if clock := _CLOCK.fullmatch(self.text):
            hours, minutes, seconds = (Fraction(part or 0) for part in clock.groups())
            return round((hours * 3600 + minutes * 60 + seconds) * rate)
        return parse_timecode(self.text, rate, drop_frame)[0] - start_timecode
