"""From timestamps to frame numbers. Timestamps that wrap, jump or are missing are repaired here."""

import math
from fractions import Fraction

from av.container import InputContainer
from av.video.stream import VideoStream

LONGEST_LIVE_STEP_SECONDS = 10
# More frames than this on one timestamp mean that the clock has stopped.
_MOST_REPEATS = 8


def transport_wrap(format_name: str) -> int | None:
    """Return the count at which a transport stream's timestamps start again; None for other formats."""
    return 2**33 if format_name in ("mpegts", "mpeg", "hls") else None


def unwrapped(step: int, wrap: int | None) -> int:
    """Return the shortest step that ends on the same timestamp."""
    return (step + wrap // 2) % wrap - wrap // 2 if wrap else step


class FrameClock:
    """Numbers frames by their timestamps, from 0 at the first.

    `live` marks a transport or live stream, whose clock may leap forward. `wrap` is the count at which
    its timestamps start again. After each call, `jump_seconds` holds the leap that was closed, or None.
    """

    def __init__(self, rate: Fraction, time_base: Fraction, *, live: bool = False, wrap: int | None = None):
        self._frames_per_unit = rate * time_base
        self._time_base = time_base
        self._longest_step = LONGEST_LIVE_STEP_SECONDS / time_base if live else math.inf
        self._wrap = wrap
        self._last_pts: int | None = None
        self._units_since_anchor = 0
        self._anchor = 0
        self._last_frame = -1
        self._repeats = 0
        self.jump_seconds: float | None = None

    def number(self, pts: int | None) -> int:
        """Return the number of the next decoded frame. Numbers never decrease, but may repeat or skip."""
        self.jump_seconds = None
        if pts is None:
            self._last_frame += 1
            return self._last_frame
        step = None if self._last_pts is None else unwrapped(pts - self._last_pts, self._wrap)
        self._last_pts = pts
        self._repeats = self._repeats + 1 if step == 0 else 0
        if step is None or not 0 <= step <= self._longest_step:
            self.jump_seconds = None if step is None else float(step * self._time_base)
            self._anchor, self._units_since_anchor = self._last_frame + 1, 0
        else:
            self._units_since_anchor += step
        ratio = self._frames_per_unit
        # Halves round up, where round() would send alternate frames to the same even number.
        elapsed = (2 * self._units_since_anchor * ratio.numerator + ratio.denominator) // (
            2 * ratio.denominator
        )
        stopped = self._repeats if self._repeats > _MOST_REPEATS else 0
        self._last_frame = max(self._anchor + elapsed + stopped, self._last_frame)
        return self._last_frame


def clock_for(container: InputContainer, stream: VideoStream, rate: Fraction) -> FrameClock:
    wrap = transport_wrap(container.format.name)
    unit = Fraction(stream.time_base.numerator, stream.time_base.denominator)
    return FrameClock(rate, unit, live=bool(wrap), wrap=wrap)
