"""Choosing one frame to stand for a shot."""

import av
import cv2
import numpy as np

from otio_shots.media.develop import Developer
from otio_shots.media.frames import FrameReader
from otio_shots.values import Pixels

_CANDIDATES = 9
_JUDGED_SIDE = 640


def best_still(reader: FrameReader[av.VideoFrame], develop: Developer, start: int, end: int) -> Pixels:
    """Return the sharpest of the frames that look most like the rest of the range.

    Likeness comes first, because a flash or a passing object often has the hardest edges.
    """
    places = {start + (end - start) * (2 * n + 1) // (2 * _CANDIDATES) for n in range(_CANDIDATES)}
    frames = [reader.at(place) for place in sorted(places)]
    images = [develop(frame, _JUDGED_SIDE) for frame in frames]
    layouts = np.array([cv2.resize(image, (8, 8), interpolation=cv2.INTER_AREA) for image in images], float)
    oddness = np.abs(layouts - np.median(layouts, axis=0)).mean(axis=(1, 2, 3))
    typical = np.flatnonzero(oddness <= 2 * np.median(oddness) + 1)
    return develop(frames[max(typical, key=lambda index: _sharpness(images[index]))])


def _sharpness(image: Pixels) -> float:
    return float(np.var(cv2.Laplacian(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.CV_32F), dtype=float))
