"""The distances from each shot back to those before it, and their time constraint (equation 1)."""

import math
from array import array
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from otio_shots.sequences.hierarchy import Link
from otio_shots.sequences.signatures import DISTANCES, SIGNATURES
from otio_shots.values import Floats, Pixels, Shot

# Each shot is compared with this many before it at least, and at most whatever the window.
FEWEST_BACK, MOST_BACK = 40, 200

# Of the gap between two shots as a share of the window. The paper names these shapes but gives no formulas.
WEIGHTS: dict[str, Callable[[float], float]] = {
    "rectangular": lambda gap: 1,
    "linear": lambda gap: 1 - gap,
    "parabolic": lambda gap: 1 - gap**2,
    "sinusoidal": lambda gap: (1 + math.cos(math.pi * gap)) / 2,
}


class Pairs:
    """Keeps signatures only for recent shots. `rows[shot][k]` runs from 0 to 100, to the shot k + 1 back."""

    def __init__(self, signature: str, distance: str):
        self._signature, self._distance = SIGNATURES[signature], DISTANCES[distance]
        self._recent: Floats | None = None
        self.rows: list[array[float]] = []

    def add(self, keyframes: Pixels, seconds: float, in_window: int) -> None:
        """Take the next shot. `in_window` counts the earlier shots within its time window."""
        signature = self._signature(keyframes, seconds)
        recent = signature[None][:0] if self._recent is None else self._recent[: max(in_window, FEWEST_BACK)]
        distances = 100 * self._distance(signature, recent).clip(0, 1)
        self.rows.append(array("f", distances.astype(np.float32).tobytes()))
        self._recent = np.concatenate([signature[None], recent])


def gaps_back(shots: Sequence[Shot], later: int, window_frames: float) -> Iterator[float]:
    """Yield the time back to each earlier shot within the window, as a share of it, nearest first."""
    start = shots[later].start
    for earlier in range(later - 1, max(later - MOST_BACK, 0) - 1, -1):
        if (gap := start - shots[earlier].end) > window_frames:
            return
        yield gap / window_frames


def constrained_links(
    shots: Sequence[Shot], rows: Sequence[Sequence[float]], window_frames: float, weight: str
) -> Iterator[Link]:
    """Yield the finite time-constrained distances, in order of the later shot."""
    fade = WEIGHTS[weight]
    for later, row in enumerate(rows):
        for back, (gap, distance) in enumerate(
            zip(gaps_back(shots, later, window_frames), row, strict=False), 1
        ):
            yield later - back, later, 100 - (100 - distance) * fade(gap)
