"""The distances from each shot back to those before it, and their time constraint (equation 1)."""

import math
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from otio_shots.sequences.hierarchy import Link
from otio_shots.sequences.signatures import SIGNATURES, distance_for
from otio_shots.values import Floats, Pixels, Shot

# However wide the window, a shot is compared with no more than this many before it.
_MOST_BACK = 200
_ROOM = 32

# Of the gap between two shots as a share of the window. The paper names these shapes but gives no formulas.
WEIGHTS: dict[str, Callable[[float], float]] = {
    "rectangular": lambda gap: 1,
    "linear": lambda gap: 1 - gap,
    "parabolic": lambda gap: 1 - gap**2,
    "sinusoidal": lambda gap: (1 + math.cos(math.pi * gap)) / 2,
}


class Recent:
    """The latest signatures, newest first, in one array that is seldom copied."""

    def __init__(self) -> None:
        self._stack: Floats = np.empty(0, np.float32)
        self._top = 0

    def push(self, signature: Floats, back: int) -> Floats:
        """Add a signature, and return up to `back` of those before it. Any older may be forgotten."""
        if not self._top:
            kept = self._stack[:back].reshape(-1, *signature.shape)
            if len(self._stack) != _ROOM + len(kept):
                self._stack = np.empty((_ROOM + len(kept), *signature.shape), np.float32)
            self._stack[_ROOM:], self._top = kept, _ROOM
        self._top -= 1
        self._stack[self._top] = signature
        return self._stack[self._top + 1 :][:back]


class Pairs:
    """`rows[shot][k]` is the distance, from 0 to 100, to the shot k + 1 back.

    Where a signature has a row for each keyframe, the closest two count: a camera may move on.
    """

    def __init__(self, signature: str, distance: str):
        self._signature, self._distance = SIGNATURES[signature], distance_for(signature, distance)
        self._recent = Recent()
        self.rows: list[array[float]] = []

    def add(self, pictures: Pixels, seconds: float, back: int) -> None:
        """Compare the next shot with this many before it."""
        signature = self._signature(pictures, seconds)
        earlier = self._recent.push(signature, back)
        rows, length = signature.shape
        closest = self._distance(signature, earlier.reshape(-1, length)).reshape(-1, rows * rows).min(1)
        self.rows.append(array("f", (100 * closest.clip(0, 1)).tobytes()))


def count_in_window(shots: Sequence[Shot], window_frames: float) -> int:
    """Return how many earlier shots end within the window before the last one starts."""
    last = len(shots) - 1
    since = shots[last].start - window_frames
    return last - bisect_left(shots, since, max(last - _MOST_BACK, 0), last, key=lambda shot: shot.end)


def constrained_links(
    shots: Sequence[Shot], rows: Sequence[Sequence[float]], window_frames: float, weight: str, ceiling: float
) -> Iterator[Link]:
    """Yield the finite time-constrained distances that are under the ceiling, in order of the later shot."""
    fade = WEIGHTS[weight]
    for later, row in enumerate(rows):
        start = shots[later].start
        for earlier, distance in zip(range(later - 1, -1, -1), row, strict=False):
            if distance < ceiling:
                if (gap := start - shots[earlier].end) > window_frames:
                    break
                if (constrained := 100 - (100 - distance) * fade(gap / window_frames)) < ceiling:
                    yield earlier, later, constrained
