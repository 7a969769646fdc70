"""The colour global SIFT descriptor: five values for each of 24 regions.

References
----------
Chang, Lee, Hong and Archibald (2008), section 3.2. doi:10.1155/2008/860743
"""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from otio_shots.features.lattice import SYMBOLS, quantise
from otio_shots.values import Floats, Pixels

REGIONS = 24
_RING_EDGES = (0.4, 0.72)
_MOST_KEYPOINTS = 200


class Keypoints(NamedTuple):
    """Positions (n, 2) in pixels, orientations (n,) in radians and, if asked for, descriptors (n, 128)."""

    positions: Floats
    orientations: Floats
    descriptors: Floats


@cache
def region_map(height: int, width: int) -> NDArray[np.intp]:
    """Return each pixel's region: three rectangular rings of eight sectors, larger towards the edge."""
    y, x = np.meshgrid(*((np.arange(n) + 0.5) * 2 / n - 1 for n in (height, width)), indexing="ij")
    ring = np.searchsorted(_RING_EDGES, np.maximum(abs(x), abs(y)))
    sector = np.floor(np.arctan2(y, x) * 4 / np.pi).astype(np.intp) % 8
    return np.asarray(8 * ring + sector, np.intp)


@cache
def _region_means(height: int, width: int) -> Floats:
    members = region_map(height, width).reshape(-1, 1) == np.arange(REGIONS)
    return np.asarray(members / members.sum(0), np.float32)


def colour_half(symbols: NDArray[np.uint16]) -> Floats:
    """Return the mean and variance of the symbols in each region: (n, height, width) gives (n, 48)."""
    flat = symbols.reshape(len(symbols), -1).astype(np.float32)
    averaging = _region_means(*symbols.shape[1:])
    mean = flat @ averaging
    return np.hstack([mean, np.maximum((flat * flat) @ averaging - mean * mean, 0)])


def find_keypoints(symbols: NDArray[np.uint16], *, describe: bool = False) -> Keypoints:
    """Run SIFT on one index image, stretched to 0..255."""
    stretched = cv2.normalize(symbols, np.empty(0), 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    sift = cv2.SIFT.create(_MOST_KEYPOINTS)
    found, descriptors = (
        sift.detectAndCompute(stretched, None) if describe else (sift.detect(stretched), None)
    )
    return Keypoints(
        np.array([point.pt for point in found], np.float32).reshape(-1, 2),
        np.radians(np.array([point.angle for point in found], np.float32)),
        np.zeros((0, 128), np.float32) if descriptors is None else np.asarray(descriptors, np.float32),
    )


def keypoint_half(keypoints: Keypoints, height: int, width: int) -> Floats:
    """Return the keypoint count, and the mean and variance of orientation, in each region: 72 values.

    Notes
    -----
    Orientation is an angle, so its mean and variance are the circular ones.
    """
    x, y = keypoints.positions.astype(np.intp).T
    regions = region_map(height, width)[y.clip(0, height - 1), x.clip(0, width - 1)]
    count = np.bincount(regions, minlength=REGIONS)
    cosine, sine = (np.bincount(regions, f(keypoints.orientations), REGIONS) for f in (np.cos, np.sin))
    variance = (count - np.hypot(cosine, sine)) / np.maximum(count, 1)
    return np.concatenate([count, np.arctan2(sine, cosine), variance]).astype(np.float32)


def cgsift(images: Pixels) -> Floats:
    """Return the descriptors of RGB images: (n, height, width, 3) gives (n, 120)."""
    symbols = quantise(images)
    keypoint_halves = [keypoint_half(find_keypoints(index), *index.shape) for index in symbols]
    return np.hstack([colour_half(symbols), np.array(keypoint_halves)])


def balanced(descriptors: Floats) -> Floats:
    """Scale the parts of descriptors, or of their colour halves, so that Euclidean distance is fair.

    The parts differ in size by five orders of magnitude, and a mean orientation must not jump at 180
    degrees, so it becomes a vector. Keypoints come and go between like frames, so they weigh little.
    """
    mean, variance, *keypoint_parts = np.split(descriptors, descriptors.shape[1] // REGIONS, axis=1)
    parts = [mean / SYMBOLS, np.sqrt(variance) / SYMBOLS]
    if keypoint_parts:
        count, orientation, spread = keypoint_parts
        agreement = 0.004 * (1 - spread) * (count > 0)
        parts += [0.006 * np.sqrt(count), agreement * np.cos(orientation), agreement * np.sin(orientation)]
    return np.hstack(parts).astype(np.float32)
