"""Fibonacci-lattice colour quantisation in CIE Lab (Chang et al. 2008, section 3.1)."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from otio_shots.values import Pixels

LIGHTNESS_LEVELS = (0, 10, 20, 30, 40, 50, 65, 70, 76, 85, 94, 100)
POINTS = 60
SYMBOLS = POINTS * len(LIGHTNESS_LEVELS)
PAPER_SCALE = 1.5
SCALE = 6.0
_BITS = 5


def lattice_points(scale: float = SCALE) -> NDArray[np.complex128]:
    """Return the points of the spiral in the (a, b) plane."""
    index = np.arange(POINTS)
    return np.asarray(scale * np.sqrt(index) * np.exp(1j * (np.pi * index * (np.sqrt(5) - 1) + 0.05)))


def _lab(rgb: NDArray[np.floating]) -> NDArray[np.floating]:
    # OpenCV's own conversion first builds tables, which takes longer than analysing a short clip.
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    to_xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    xyz = linear @ (to_xyz / to_xyz.sum(1, keepdims=True)).T
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116).T
    return np.stack([116 * y - 16, 500 * (x - y), 200 * (y - z)], axis=1)


@cache
def _table(scale: float) -> NDArray[np.uint16]:
    levels = np.linspace(0, 1, 1 << _BITS)
    lab = _lab(np.stack(np.meshgrid(levels, levels, levels, indexing="ij"), axis=-1).reshape(-1, 3))
    lightness = np.searchsorted(np.convolve(LIGHTNESS_LEVELS, [0.5, 0.5], "valid"), lab[:, 0])
    points = lattice_points(scale)
    distances = lab[:, 1:].astype(np.float32) @ np.array([-2 * points.real, -2 * points.imag], np.float32)
    distances += (np.abs(points) ** 2).astype(np.float32)
    return np.asarray(distances.argmin(1) + POINTS * lightness, np.uint16)


def quantise(images: Pixels, scale: float = SCALE) -> NDArray[np.uint16]:
    """Return the symbol, 0 to 719, of each pixel of RGB images with shape (..., 3).

    Notes
    -----
    The paper's lattice (`PAPER_SCALE`) reaches a chroma of only 11.5 and picks points by radius alone, so
    all strong colours share a symbol. Ours is wider and picks the nearest point.
    """
    coarse = (images >> (8 - _BITS)).reshape(1, -1, 3).astype(np.float32)
    index = cv2.transform(coarse, np.array([[1 << 2 * _BITS, 1 << _BITS, 1]], np.float32))
    return _table(scale).take(index.astype(np.intp)).reshape(images.shape[:-1])
