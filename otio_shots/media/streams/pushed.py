"""Frames that the caller has decoded, as numbered thumbnails."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any

import av
import numpy as np
from numpy.typing import NDArray

from otio_shots.errors import InputError
from otio_shots.media.clock import FrameClock
from otio_shots.media.decode import Inspector
from otio_shots.media.facts import fraction
from otio_shots.media.span import Span
from otio_shots.media.thumbnails import Thumbnailer
from otio_shots.options import Options
from otio_shots.values import Media, Thumbnail

NAME = "pushed frames"
_MICROSECOND = Fraction(1, 1_000_000)


def _from_array(array: Any, bgr: bool) -> av.VideoFrame:
    if not isinstance(array, np.ndarray):
        raise InputError(f"{NAME}: give a NumPy array or a PyAV frame, not {type(array).__name__}")
    channels = {(): "gray", (1,): "gray", (3,): "bgr24" if bgr else "rgb24", (4,): "bgra" if bgr else "rgba"}
    layout = channels.get(array.shape[2:])
    if array.dtype != np.uint8 or array.ndim < 2 or not array.size or layout is None:
        wanted = "uint8 of shape (height, width) or (height, width, 1, 3 or 4)"
        raise InputError(f"{NAME}: an array must be {wanted}, not {array.dtype} of shape {array.shape}")
    pixels = array.reshape(array.shape[:2]) if layout == "gray" else array
    return av.VideoFrame.from_numpy_buffer(np.ascontiguousarray(pixels), layout)


class PushedFrames:
    """Numbers frames as `VideoReader` does. `media` has its size once a frame has come."""

    def __init__(self, rate: Fraction, options: Options, *, bgr: bool):
        self.media = Media(NAME, rate, 0, 0, 0)
        self.span = Span(self.media, options)
        self.clock = FrameClock(rate, _MICROSECOND, live=True)
        self._inspector, self._bgr = Inspector(Thumbnailer(options.crop)), bgr

    def thumbnail(self, image: av.VideoFrame | NDArray[np.uint8], seconds: float | None) -> Thumbnail | None:
        """Return None for a frame that is damaged, repeats a number or lies outside the range."""
        frame = image if isinstance(image, av.VideoFrame) else _from_array(image, self._bgr)
        if seconds is not None and not math.isfinite(seconds):
            raise InputError(f"{NAME}: seconds cannot be {seconds}")
        unit = fraction(frame.time_base)
        time = frame.pts * unit if seconds is None and frame.pts is not None and unit else seconds
        picture = self._inspector.picture(frame, None if time is None else round(time / _MICROSECOND))
        if not self.media.width:
            self.media = replace(
                self.media, width=frame.width, height=frame.height, rotation=-frame.rotation % 360
            )
        self.frame = self.clock.number(picture.pts)
        if self.span.admit(self.frame, round(picture.duration * unit * self.media.rate), picture.sound):
            return Thumbnail(self.frame, picture.image)
        return None
