"""Whole blocks of thumbnails at once: smaller sizes, black bars and blackness."""

import cv2
import numpy as np
from numpy.typing import NDArray

from otio_shots.values import Pixels

_BAR_LEVEL = 14
_BLACK_PEAK, _BLACK_SPREAD = 24, 6


def halve(images: Pixels) -> Pixels:
    """Average images of shape (n, height, width[, 3]) down to half their size."""
    count, height, width, *channels = images.shape
    tall = images.reshape(count * height, width, *channels)
    small = cv2.resize(tall, (width // 2, count * height // 2), interpolation=cv2.INTER_AREA)
    return np.asarray(small, np.uint8).reshape(count, height // 2, width // 2, *channels)


def grey(images: Pixels) -> Pixels:
    tall = cv2.cvtColor(images.reshape(-1, *images.shape[-2:]), cv2.COLOR_RGB2GRAY)
    return np.asarray(tall, np.uint8).reshape(images.shape[:-1])


def dark_margins(greys: Pixels) -> NDArray[np.intp]:
    """Return how many rows and columns are dark on both sides of each image, up to a third: (n, 2)."""
    margins = []
    for axis in (2, 1):
        lit = greys.max(axis) > _BAR_LEVEL
        lit = (lit | lit[:, ::-1])[:, : lit.shape[1] // 3 + 1]
        lit[:, -1] = True
        margins.append(lit.argmax(1))
    return np.stack(margins, axis=1)


def inside_bars(images: Pixels, rows: int, columns: int) -> Pixels:
    """Stretch what lies inside the margins over each whole image."""
    if not rows and not columns:
        return images
    height, width = images.shape[1:3]
    inside = images[:, rows : height - rows, columns : width - columns]
    return np.stack([np.asarray(cv2.resize(image, (width, height)), np.uint8) for image in inside])


def is_black(greys: Pixels) -> NDArray[np.bool_]:
    """Tell which images are dark and hold no picture. A night scene or a small title is not black."""
    flat = greys.reshape(len(greys), -1)
    peak = flat.max(1)
    return np.asarray((peak <= _BLACK_PEAK) & (peak - flat.mean(1) <= _BLACK_SPREAD))
