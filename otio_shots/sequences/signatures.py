"""What stands for a shot, and how alike two shots are (sections 3.1 and 3.2 of the paper)."""

from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np

from otio_shots.sequences.appearance import appearance
from otio_shots.values import Floats, Pixels

# Compares m rows with n others, and returns (n, m).
type Distance = Callable[[Floats, Floats], Floats]

_BINS = 16 * 4 * 4
# The paper does not say how durations become similarities: this far apart, nothing is left.
_UNLIKE_SECONDS = 10


def _histograms(keyframes: Pixels, seconds: float, *, rows: int, columns: int) -> Floats:
    """Return the YUV histograms of a grid of blocks, averaged over the keyframes. All sum to 1."""
    count, height, width, _ = keyframes.shape
    yuv = cv2.cvtColor(keyframes.reshape(-1, width, 3), cv2.COLOR_RGB2YUV).reshape(count, height, width, 3)
    y, u, v = np.moveaxis(yuv.astype(np.intp), -1, 0)
    block = (np.arange(height) * rows // height)[:, None] * columns + np.arange(width) * columns // width
    bins = block * _BINS + (y >> 4) * 16 + (u >> 6) * 4 + (v >> 6)
    return np.array([np.bincount(bins.ravel(), minlength=rows * columns * _BINS) / bins.size], np.float32)


def _duration(keyframes: Pixels, seconds: float) -> Floats:
    return np.array([[2 * seconds / _UNLIKE_SECONDS]], np.float32)


def _squared(ones: Floats, others: Floats) -> Floats:
    return _summed(lambda a, b: (a - b) ** 2 / 2)(ones, others)


def _squared_of_units(ones: Floats, others: Floats) -> Floats:
    # For so few rows, BLAS is twice as fast with one vector at a time.
    return np.asarray(1 - np.matvec(others, ones).T)


def _summed(term: Callable[[Floats, Floats], Any]) -> Distance:
    return lambda ones, others: term(ones, others[:, None]).sum(2)


# A signature has one row, or one for each keyframe.
SIGNATURES: dict[str, Callable[[Pixels, float], Floats]] = {
    "appearance": lambda keyframes, seconds: appearance(keyframes),
    "histogram": partial(_histograms, rows=1, columns=1),
    "region_histogram": partial(_histograms, rows=3, columns=4),
    "duration": _duration,
}

# Disjoint histograms are at most 1 apart.
_DISTANCES: dict[str, Distance] = {
    "intersection": lambda ones, others: 1 - _summed(np.minimum)(ones, others),
    "euclidean": lambda ones, others: np.sqrt(_squared(ones, others)),
    "chi_squared": _summed(lambda a, b: (a - b) ** 2 / np.maximum(2 * (a + b), 1e-12)),
    "manhattan": _summed(lambda a, b: np.abs(a - b) / 2),
    "squared": _squared,
}


def distance_for(signature: str, name: str) -> Distance:
    """The rows of an appearance have unit length, so products give their squared distances."""
    return _squared_of_units if (signature, name) == ("appearance", "squared") else _DISTANCES[name]
