"""Video of any rate as ticks, 20 to 40 a second, so that one set of windows serves every rate."""

import math
from collections import deque
from fractions import Fraction
from typing import NamedTuple

import cv2

from otio_shots.values import Pixels, Thumbnail

SLOWEST_RATE, FASTEST_RATE = 20, 40
# A still picture says nothing new after this many ticks, however long it stays.
_LONGEST_HOLD = 64
_JUMP_LEVELS, _JUMP_RATIO = 4.0, 3.0


class Tick(NamedTuple):
    """A picture, and the frame where a cut just before it would lie."""

    frame: int
    image: Pixels


class Ticker:
    """Repeats the frames of slow video, thins those of fast video, and holds a picture over a gap.

    A thinned tick shows the last frame of its group and is numbered by the group's largest change, which
    keeps cuts frame-exact. A group ends early rather than hold two jumps, which keeps one-frame shots.
    """

    def __init__(self, rate: Fraction):
        self._repeats = math.ceil(SLOWEST_RATE / rate)
        self._stride = max(round(rate / 27), 2) if rate >= FASTEST_RATE else 1
        self.rate = float(rate * self._repeats / self._stride)
        self._previous: Thumbnail | None = None
        self._recent_changes: deque[float] = deque(maxlen=4)
        self._group: Tick | None = None
        self._group_change = 0.0
        self._group_jumped = False

    def push(self, thumbnail: Thumbnail) -> list[Tick]:
        previous, self._previous = self._previous, thumbnail
        if previous is None:
            return self._repeated(Tick(thumbnail.frame, thumbnail.image))
        ticks = self._hold(previous, thumbnail.frame)
        if self._stride == 1:
            return ticks + self._repeated(Tick(thumbnail.frame, thumbnail.image))
        change = cv2.norm(previous.image, thumbnail.image, cv2.NORM_L1) / thumbnail.image.size
        jumped = change > max(_JUMP_LEVELS, _JUMP_RATIO * min(self._recent_changes, default=0))
        self._recent_changes.append(change)
        if jumped and self._group_jumped:
            ticks += self._close_group()
        largest = self._group is None or change > self._group_change
        self._group = Tick(
            thumbnail.frame if largest or not self._group else self._group.frame, thumbnail.image
        )
        self._group_change = max(change, self._group_change)
        self._group_jumped |= jumped
        return ticks + (self._close_group() if thumbnail.frame % self._stride == 0 else [])

    def finish(self, end: int) -> list[Tick]:
        held = self._hold(self._previous, end) if self._previous else []
        return held + self._close_group()

    def _repeated(self, tick: Tick) -> list[Tick]:
        return [tick] * min(self._repeats, _LONGEST_HOLD)

    def _hold(self, held: Thumbnail, until: int) -> list[Tick]:
        due = range(held.frame + self._stride - held.frame % self._stride, until, self._stride)
        if not due:
            return []
        ticks = self._close_group()
        for frame in due[len(ticks) : math.ceil(_LONGEST_HOLD / self._repeats)]:
            ticks += self._repeated(Tick(frame, held.image))
        return ticks

    def _close_group(self) -> list[Tick]:
        group, self._group, self._group_change, self._group_jumped = self._group, None, 0.0, False
        return [group] if group else []
