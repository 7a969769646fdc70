"""Frames that the decoder skipped: asked for where a boundary may lie, and blended where none can."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np

from otio_shots.values import Thumbnail

# Returns the skipped frames between two frame numbers.
Fetch: TypeAlias = Callable[[int, int], list[Thumbnail]]

# Mean change in levels. Motion adds up more slowly than time, hence the power.
_GROWTH = 0.75
_JUMP_RATIO, _JUMP_FLOOR, _FASTEST = 1.5, 0.8, 12.0


class _Step(NamedTuple):
    before: Thumbnail
    after: Thumbnail
    skipped: bool
    speed: float


def _blends(before: Thumbnail, after: Thumbnail) -> list[Thumbnail]:
    blends = []
    for frame in range(before.frame + 1, after.frame):
        share = (frame - before.frame) / (after.frame - before.frame)
        image = cv2.addWeighted(before.image, 1 - share, after.image, share, 0)
        blends.append(Thumbnail(frame, np.asarray(image, np.uint8)))
    return blends


class GapFiller:
    """Gives the one detector every frame. It holds one thumbnail back, to see both sides of each gap."""

    def __init__(self, fetch: Fetch):
        self._fetch = fetch
        self._latest: Thumbnail | None = None
        self._held: _Step | None = None
        self._earlier_speed = 0.0

    def push(self, thumbnail: Thumbnail, *, skipped: bool) -> list[Thumbnail]:
        """`skipped` says that frames were left undecoded just before this one."""
        latest, self._latest = self._latest, thumbnail
        if latest is None:
            return [thumbnail]
        change = cv2.norm(latest.image, thumbnail.image, cv2.NORM_L1) / thumbnail.image.size
        step = _Step(latest, thumbnail, skipped, change / (thumbnail.frame - latest.frame) ** _GROWTH)
        released = self._release(step.speed)
        self._held = step
        return released

    def finish(self) -> list[Thumbnail]:
        return self._release(self._earlier_speed)

    def _release(self, later_speed: float) -> list[Thumbnail]:
        step, self._held = self._held, None
        if step is None:
            return []
        usual, self._earlier_speed = min(self._earlier_speed, later_speed), step.speed
        if not step.skipped:
            return [step.after]
        if step.speed > min(_JUMP_RATIO * usual + _JUMP_FLOOR, _FASTEST):
            return [*self._fetch(step.before.frame, step.after.frame), step.after]
        return [*_blends(step.before, step.after), step.after]
