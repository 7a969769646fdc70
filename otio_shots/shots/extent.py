"""Trimming a gradual transition that has run together with a zoom or a caption beside it."""

import cv2
import numpy as np

from otio_shots.features.window import Window
from otio_shots.shots.transition import Transition

_SHORTEST = 12
# The pictures of one transition turn from the old to the new at least this far from either end.
_LEAST_SHARE = 0.25


def centred(window: Window, transition: Transition) -> Transition:
    """Keep the end that is nearer to where the picture turns, and mirror it."""
    kind, start, end, _ = transition
    if kind == "fade" or end - start < _SHORTEST:
        return transition
    old, *mixed, new = window.halves(np.arange(start - 1, end + 1))
    before = sum(cv2.norm(image, old, cv2.NORM_L1) < cv2.norm(image, new, cv2.NORM_L1) for image in mixed)
    reach = min(before, len(mixed) - before)
    if not 0 < reach < _LEAST_SHARE * len(mixed):
        return transition
    return transition._replace(start=start + before - reach, end=start + before + reach)
