"""Frames that the decoder skipped: asked for where a boundary may lie, and blended where none can."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np

from otio_shots.features.picture import grey, halve, is_black
from otio_shots.values import Skipped, Thumbnail

# Mean change in levels. Motion adds up more slowly than time, hence the power.
_GROWTH = 0.75
_JUMP_RATIO, _JUMP_MARGIN = 1.5, 0.5
# Faster motion hides any jump, and blends badly.
_FASTEST, _FASTEST_ALONE = 7.0, 4.0
# In a calmer picture a cut shows in the packet sizes of long-GOP video, and is not skipped.
_SLOWEST = 4.0


class _Step(NamedTuple):
    before: Thumbnail
    skipped: list[Skipped]
    after: Thumbnail
    speed: float


def _fetched(skipped: list[Skipped]) -> list[Thumbnail]:
    return [Thumbnail(each.frame, image) for each in skipped if (image := each.fetch()) is not None]


def _blended(step: _Step) -> list[Thumbnail]:
    blends = []
    for each in step.skipped:
        share = (each.frame - step.before.frame) / (step.after.frame - step.before.frame)
        image = cv2.addWeighted(step.before.image, 1 - share, step.after.image, share, 0)
        blends.append(Thumbnail(each.frame, np.asarray(image, np.uint8)))
    return blends


def _jumps(step: _Step, earlier_speed: float, later_speed: float) -> bool:
    """Where fetching is cheap, a jump beside the gap counts too, since it is judged by its surroundings."""
    speeds = earlier_speed, step.speed, later_speed
    usual = _JUMP_RATIO * min(speeds) + _JUMP_MARGIN
    if all(each.alone for each in step.skipped):
        return max(speeds) > min(usual, _FASTEST_ALONE)
    return step.speed > min(max(usual, _SLOWEST), _FASTEST)


def _meets_black(step: _Step) -> bool:
    before, after = is_black(grey(halve(np.stack([step.before.image, step.after.image]))))
    return bool(before != after)


def _filled(step: _Step | None, earlier_speed: float, later_speed: float) -> list[Thumbnail]:
    if step is None:
        return []
    needed = step.skipped and (_jumps(step, earlier_speed, later_speed) or _meets_black(step))
    return [*(_fetched(step.skipped) if needed else _blended(step)), step.after]


def fill_gaps(frames: Iterable[Thumbnail | Skipped]) -> Iterator[Thumbnail]:
    """Give the one detector every frame. One step is held back, to see both sides of each gap."""
    latest = held = None
    skipped: list[Skipped] = []
    earlier_speed = 0.0
    for frame in frames:
        if isinstance(frame, Skipped):
            skipped.append(frame)
            continue
        if latest is None:
            yield from [*_fetched(skipped), frame]
        else:
            change = cv2.norm(latest.image, frame.image, cv2.NORM_L1) / frame.image.size
            step = _Step(latest, skipped, frame, change / (len(skipped) + 1) ** _GROWTH)
            yield from _filled(held, earlier_speed, step.speed)
            earlier_speed, held = held.speed if held else 0.0, step
        latest, skipped = frame, []
    yield from _filled(held, earlier_speed, earlier_speed) + _fetched(skipped)
