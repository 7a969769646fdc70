"""A few thumbnails spread over each shot, chosen before its end is known."""

from collections import deque
from itertools import groupby

import numpy as np

from otio_shots.features.picture import dark_margins, grey, halve, inside_bars
from otio_shots.values import Boundary, Pixels, Shot, Thumbnail

_MOST = 8
_SHARES = (0.1, 0.5, 0.9)


class KeyframeSampler:
    """Holds the unsettled thumbnails, and an evenly thinned few of the open shot's settled ones."""

    def __init__(self) -> None:
        self._unsettled: deque[Thumbnail] = deque()
        self._kept: list[Thumbnail] = []
        self._spacing = 1
        self._latest: Thumbnail | None = None

    def push(self, thumbnail: Thumbnail) -> None:
        self._unsettled.append(thumbnail)

    def settle(self, frame: int) -> None:
        """Note that the open shot reaches at least to this frame."""
        while self._unsettled and self._unsettled[0].frame < frame:
            self._latest = self._unsettled.popleft()
            if not self._kept or self._cell(self._latest) > self._cell(self._kept[-1]):
                self._kept.append(self._latest)
            # By frame number and not by count, since frames may be missing in some stretches only.
            while len(self._kept) > _MOST:
                self._spacing *= 2
                self._kept = [next(alike) for _, alike in groupby(self._kept, self._cell)]

    def _cell(self, thumbnail: Thumbnail) -> int:
        return (thumbnail.frame - self._kept[0].frame) // self._spacing

    def close(self, shot: Shot, closing: Boundary | None) -> list[Thumbnail]:
        """Return the keyframes of the shot, clear of the transitions at its ends where possible.

        A shot of which no frame was seen gets the nearest one that was.
        """
        self.settle(shot.end)
        kept, self._kept, self._spacing = self._kept, [], 1
        # A first frame is also the one that a cut between fields, or a missed transition, would spoil.
        after, before = (
            shot.boundary.last if shot.boundary else shot.start,
            closing.first if closing else shot.end,
        )
        clear = [keyframe for keyframe in kept if after < keyframe.frame < before]
        return clear or kept or [self._latest or self._unsettled[0]]


def _nearest(keyframes: list[Thumbnail], share: float) -> Thumbnail:
    frame = (1 - share) * keyframes[0].frame + share * keyframes[-1].frame
    return min(keyframes, key=lambda keyframe: abs(keyframe.frame - frame))


def pictures_of(keyframes: list[Thumbnail]) -> Pixels:
    """Return an early, a middle and a late keyframe, at half size and without black bars: (3, 36, 64, 3)."""
    small = halve(np.array([_nearest(keyframes, share).image for share in _SHARES]))
    rows, columns = dark_margins(grey(small).max(0, keepdims=True))[0].tolist()
    # The line next to a bar is a blend of both.
    return inside_bars(small, rows + bool(rows), columns + bool(columns))
