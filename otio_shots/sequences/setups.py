"""Camera set-ups: the clusters of shots that show nearly the same picture."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from otio_shots.features.picture import halve
from otio_shots.sequences.pairs import Recent
from otio_shots.values import Floats, Pixels

_BACK = 60
# Shots from one angle are seldom further apart than this, and others seldom closer.
_SAME_FRAMING = 0.18
# People move within a set-up, so shots of the same colours may be this far apart. The allowance ends at
# this share of the shot's mean colour distance, which is small throughout in black and white.
_MOVED_FRAMING, _SAME_COLOURS = 0.5, 0.25
_LUMA_AND_CHROMA = np.array([1, 2, 2], np.float32)
# Without this, the noise of a flat picture would be scaled up to a layout.
_FLAT_CONTRAST = 30


def _framing(pictures: Pixels) -> Floats:
    """Return where the light and colour lie in a shot, followed by its mean colour."""
    cells = halve(halve(pictures))
    colours = cv2.cvtColor(cells.reshape(len(cells), -1, 3), cv2.COLOR_RGB2YCrCb)
    averaged = np.add.reduce(colours, dtype=np.float32) * (_LUMA_AND_CHROMA / len(cells))
    mean = np.add.reduce(averaged) / len(averaged)
    contrast = (averaged - mean).ravel()
    return np.concatenate([contrast / (math.sqrt(contrast @ contrast) + _FLAT_CONTRAST), mean / 100])


class Setups:
    """The clusters of a time-constrained hierarchy by single link.

    Complete link would end each cluster at the length of the window, and give one angle of a long
    dialogue several numbers.
    """

    def __init__(self) -> None:
        self._recent = Recent()
        self._parents: list[int] = []

    def add(self, pictures: Pixels, colour_distances: Sequence[float]) -> None:
        """Take the next shot, with its colour distance to as many of the latest as are known."""
        framing, shot = _framing(pictures), len(self._parents)
        self._parents.append(shot)
        differences = self._recent.push(framing, _BACK) - framing
        distances = np.einsum("ij,ij->i", differences, differences) / 2
        same_colours = _SAME_COLOURS * sum(colour_distances) / max(len(colour_distances), 1)
        for back in (distances <= _MOVED_FRAMING).nonzero()[0].tolist():
            allowed = _SAME_FRAMING
            if back < len(colour_distances) and colour_distances[back] < same_colours:
                allowed = max(allowed, _MOVED_FRAMING * (1 - colour_distances[back] / same_colours))
            if distances[back] <= allowed:
                self._parents[self._root(shot)] = self._root(shot - back - 1)

    def numbers(self) -> list[int]:
        """Return each shot's set-up, numbered from 1 in order of first use."""
        numbers: dict[int, int] = {}
        return [numbers.setdefault(self._root(shot), len(numbers) + 1) for shot in range(len(self._parents))]

    def _root(self, shot: int) -> int:
        parents = self._parents
        while parents[shot] != shot:
            parents[shot] = parents[parents[shot]]
            shot = parents[shot]
        return shot
