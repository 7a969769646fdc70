"""`--method ensemble`: full CGSIFT on every tick, and the paper's ensemble on overlapping windows."""

import numpy as np

from otio_shots.features.buffer import RollingBuffer
from otio_shots.features.cgsift import balanced, cgsift
from otio_shots.features.window import CAPACITY, Window
from otio_shots.shots.ensemble import co_association, cspa
from otio_shots.shots.transition import Transition
from otio_shots.values import Floats

_HOP, _MARGIN = 8, 8
_CLUSTERS = [3, 4, 5, 6, 7] * 2
_MOST_SHOTS = 5
_SIDE = 4
_NOISE = 0.03
_SEPARATION = 1.6


def _separation(points: Floats, split: int) -> float:
    """Return the gap between the two sides of a split, as a multiple of the steps within them."""
    before, after = points[split - _SIDE : split], points[split : split + _SIDE]
    gap = np.linalg.norm(before[:, None] - after, axis=-1).min()
    steps = np.linalg.norm(np.concatenate([np.diff(before, axis=0), np.diff(after, axis=0)]), axis=1)
    return float(gap / (np.sort(steps)[-2] + _NOISE))


class WindowedEnsemble:
    """Settles what the paper leaves open.

    Frame order: the consensus may join only neighbouring frames. The number of shots: it makes more parts
    than a window can hold shots, and parts that are not clearly apart join again. Joining windows: each
    rules only on its middle third, where it sees both sides.
    """

    def __init__(self, window: Window, sensitivity: float):
        self._window = window
        self._points = RollingBuffer(CAPACITY)
        self._least_separation = _SEPARATION * 4 ** (0.5 - sensitivity)
        self.settled = 0

    def advance(self, *, ended: bool) -> list[Transition]:
        """Return the transitions that the ticks now in the window make certain."""
        window = self._window
        if len(self._points) < len(window):
            images = window.halves(np.arange(len(self._points), len(window)))
            self._points.extend(balanced(cgsift(images)))
        found = []
        while self.settled + (0 if ended else _HOP + _MARGIN - 1) < len(window):
            found += self._cuts(self.settled - _MARGIN)
            self.settled += _HOP
        return found

    def _cuts(self, start: int) -> list[Transition]:
        points = self._points.between(start, start + _HOP + 2 * _MARGIN)
        separations = {split: _separation(points, split) for split in range(_MARGIN, _MARGIN + _HOP)}
        apart = {split: value for split, value in separations.items() if value > self._least_separation}
        if not apart:
            return []
        parts = cspa(co_association(points, _CLUSTERS), _MOST_SHOTS, in_order=True)
        return [
            Transition("cut", start + split, start + split, value**2 / (value**2 + _SEPARATION**2))
            for split, value in apart.items()
            if parts[split] != parts[split - 1]
        ]
