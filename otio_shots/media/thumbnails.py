"""From a decoded frame of any size and format to a thumbnail."""

from threading import Lock

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter

from otio_shots.errors import OptionError
from otio_shots.options import Crop
from otio_shots.values import THUMBNAIL_HEIGHT, THUMBNAIL_WIDTH, Pixels

# These need no conversion, and OpenCV samples them faster than swscale.
_PLAIN_FORMATS = ("yuv420p", "yuv422p", "yuv444p")


def _stored_fractions(crop: Crop, frame: av.VideoFrame) -> tuple[float, float, float, float]:
    """Return the left, top, right and bottom of an upright crop as shares of the stored picture."""
    turns = round(-frame.rotation / 90) % 4
    width, height = (frame.height, frame.width) if turns % 2 else (frame.width, frame.height)
    if crop.x + crop.width > width or crop.y + crop.height > height:
        raise OptionError(f"crop {','.join(map(str, crop))} reaches outside the {width}x{height} picture")
    left, top = crop.x / width, crop.y / height
    right, bottom = left + crop.width / width, top + crop.height / height
    for _ in range(turns):
        left, top, right, bottom = top, 1 - right, bottom, 1 - left
    return left, top, right, bottom


class Thumbnailer:
    """Point-samples each frame at twice the thumbnail's size, then averages.

    Averaging every pixel of an HD frame would cost as much as decoding it. The crop is fixed on the first
    frame as a share of the picture, so it follows a change of size.
    """

    def __init__(self, crop: Crop | None = None):
        self._crop = crop
        self._region: tuple[float, float, float, float] | None = None
        self._reformatter = VideoReformatter()
        self._lock = Lock()

    def __call__(self, frame: av.VideoFrame) -> Pixels:
        if self._region is None:
            self._region = _stored_fractions(self._crop, frame) if self._crop else (0, 0, 1, 1)
        left, top, right, bottom = self._region
        portrait = frame.height * (bottom - top) > frame.width * (right - left)
        width, height = (
            (THUMBNAIL_HEIGHT, THUMBNAIL_WIDTH) if portrait else (THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT)
        )
        sampled = self._sampled(
            frame,
            2 * min(round(width / (right - left)), frame.width),
            2 * min(round(height / (bottom - top)), frame.height),
        )
        planes = []
        for pixels, shrink in zip(sampled, (1, 2, 2), strict=True):
            rows, columns = pixels.shape
            inside = pixels[
                round(top * rows) : round(bottom * rows), round(left * columns) : round(right * columns)
            ]
            size = (width // shrink, height // shrink)
            planes.append(cv2.resize(inside, size, interpolation=cv2.INTER_AREA).ravel())
        image = cv2.cvtColor(np.concatenate(planes).reshape(-1, width), cv2.COLOR_YUV2RGB_I420)
        return np.asarray(cv2.transpose(image) if portrait else image, np.uint8)

    def _sampled(self, frame: av.VideoFrame, width: int, height: int) -> list[Pixels]:
        """Return the planes of 8-bit 4:2:0 in limited range, at that size."""
        plain = frame.format.name in _PLAIN_FORMATS and frame.color_range != ColorRange.JPEG
        if not plain or min(plane.line_size for plane in frame.planes) < 0:
            # Skipped frames are fetched from another thread.
            with self._lock:
                frame = self._reformatter.reformat(
                    frame,
                    width,
                    height,
                    "yuv420p",
                    interpolation="POINT",
                    dst_color_range=ColorRange.MPEG,
                    threads=1,
                )
        return [
            np.asarray(
                cv2.resize(
                    np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)[:, : plane.width],
                    (width // shrink, height // shrink),
                    interpolation=cv2.INTER_NEAREST_EXACT,
                ),
                np.uint8,
            )
            for plane, shrink in zip(frame.planes, (1, 2, 2), strict=True)
        ]
