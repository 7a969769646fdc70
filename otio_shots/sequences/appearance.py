"""The default signature of a shot: the colours in the top, middle and bottom of each keyframe."""

import math
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from otio_shots.values import Floats, Pixels

_BANDS = 3
_BINS = (8, 12, 12)
_BINS_IN_BAND = math.prod(_BINS)
_BIN_STRIDES = np.array([[_BINS[1] * _BINS[2], _BINS[2], 1]], np.float32)
_STEPS_IN_BIN = 16
# Most footage is nearly grey, so chroma bins are narrow there and widen outwards.
_CHROMA_KNEE, _CHROMA_LIMIT = 6, 80


def _steps() -> Pixels:
    """Return the table from Y, Cr and Cb to steps along their bins, counted from the middle of the first."""
    levels = np.arange(256)
    chroma = (1 + np.arcsinh((levels - 128) / _CHROMA_KNEE) / np.arcsinh(_CHROMA_LIMIT / _CHROMA_KNEE)) / 2
    bins = np.dstack([levels / 256, chroma, chroma]) * _BINS - 0.5
    return np.asarray(bins.clip(0, np.subtract(_BINS, 1)) * _STEPS_IN_BIN, np.uint8)


_STEPS = _steps()


@cache
def _dither_and_offsets(count: int, height: int, width: int) -> tuple[Pixels, NDArray[np.intp]]:
    """Dither shares a colour between the two nearest bins, so that none falls off an edge."""
    # Multiples of these three spread evenly through a cube, unlike random numbers.
    spread = np.arange(height * width)[:, None] * [0.8191725134, 0.6710436067, 0.5497004779] % 1
    dither = np.tile((spread * _STEPS_IN_BIN).astype(np.uint8).reshape(height, width, 3), (count, 1, 1))
    bands = np.arange(count * height) * _BANDS // height
    return dither, (_BINS_IN_BAND * bands).repeat(width)


def appearance(pictures: Pixels) -> Floats:
    """Return the roots of each picture's histograms, as rows of unit length."""
    count, height, width, _ = pictures.shape
    dither, band_offsets = _dither_and_offsets(count, height, width)
    colours = cv2.cvtColor(pictures.reshape(-1, width, 3), cv2.COLOR_RGB2YCrCb)
    steps = cv2.add(cv2.LUT(colours, _STEPS), dither)
    bins = cv2.transform((steps // _STEPS_IN_BIN).astype(np.uint16), _BIN_STRIDES)
    places = np.add(bins.ravel(), band_offsets, dtype=np.intp)
    counts = np.bincount(places, minlength=count * _BANDS * _BINS_IN_BAND).astype(np.float32)
    return np.asarray(np.sqrt(counts.reshape(count, -1) / np.float32(height * width)), np.float32)
