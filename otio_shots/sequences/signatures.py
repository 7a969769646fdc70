"""What stands for a shot, and how alike two shots are (sections 3.1 and 3.2 of the paper)."""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

from otio_shots.sequences.appearance import appearance
from otio_shots.values import Floats, Pixels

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
    return np.asarray(np.bincount(bins.ravel(), minlength=rows * columns * _BINS) / bins.size, np.float32)


def _duration(keyframes: Pixels, seconds: float) -> Floats:
    return np.array([2 * seconds / _UNLIKE_SECONDS], np.float32)


def _squared(one: Floats, others: Floats) -> Floats:
    differences = others - one
    return np.asarray(np.einsum("ij,ij->i", differences, differences) / 2, np.float32)


SIGNATURES: dict[str, Callable[[Pixels, float], Floats]] = {
    "appearance": lambda keyframes, seconds: appearance(keyframes),
    "histogram": partial(_histograms, rows=1, columns=1),
    "region_histogram": partial(_histograms, rows=3, columns=4),
    "duration": _duration,
}

# Each compares one signature with a stack of others. Disjoint histograms are at most 1 apart.
DISTANCES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "intersection": lambda one, others: 1 - np.minimum(one, others).sum(1),
    "euclidean": lambda one, others: np.sqrt(_squared(one, others)),
    "chi_squared": lambda one, others: ((one - others) ** 2 / np.maximum(one + others, 1e-12)).sum(1) / 2,
    "manhattan": lambda one, others: np.abs(one - others).sum(1) / 2,
    "squared": _squared,
}
