"""From timestamps to frame numbers. All repair of timestamps happens here."""

import math
from fractions import Fraction

LONGEST_LIVE_STEP_SECONDS = 10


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
        self.jump_seconds: float | None = None

    def number(self, pts: int | None) -> int:
        """Return the number of the next decoded frame. Numbers never decrease, but may repeat or skip."""
        self.jump_seconds = None
        if pts is None:
            self._last_frame += 1
            return self._last_frame
        step = None if self._last_pts is None else self._unwrapped(pts - self._last_pts)
        self._last_pts = pts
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
        self._last_frame = max(self._anchor + elapsed, self._last_frame)
        return self._last_frame

    def _unwrapped(self, step: int) -> int:
        return (step + self._wrap // 2) % self._wrap - self._wrap // 2 if self._wrap else step
