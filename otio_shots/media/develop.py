"""From a decoded frame to the picture that a player would show."""

from fractions import Fraction

import av
import numpy as np
from av.filter.graph import Graph
from av.sidedata.sidedata import Type as SideData
from av.video.reformatter import ColorPrimaries, Colorspace, ColorTrc, VideoReformatter
from av.video.stream import VideoStream

from otio_shots.media.facts import fraction
from otio_shots.values import Pixels

HDR_CURVES = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
_UNTAGGED = 2


def display_matrix(frame: av.VideoFrame) -> list[int] | None:
    matrix = frame.side_data.get(SideData.DISPLAYMATRIX)
    return None if matrix is None else np.frombuffer(bytes(matrix), np.int32).tolist()


class Developer:
    """Turns frames into pictures as a player shows them: upright, with square pixels, in sRGB."""

    def __init__(self, stream: VideoStream):
        self._pixel_aspect = fraction(stream.sample_aspect_ratio) or Fraction(1)
        self._reformatter = VideoReformatter()

    def __call__(self, frame: av.VideoFrame, longest_side: int | None = None) -> Pixels:
        """Return the picture as BGR, no larger than `longest_side`."""
        width, height = frame.width * self._pixel_aspect, Fraction(frame.height)
        scale = min(Fraction(longest_side) / max(width, height), Fraction(1)) if longest_side else 1
        hdr = frame.color_trc in HDR_CURVES
        # Players take untagged HD for BT.709, where the scaler would take it for BT.601.
        untagged_hd = frame.colorspace == _UNTAGGED and frame.height > 576
        image = self._reformatter.reformat(
            _deinterlaced(frame) if frame.interlaced_frame and scale > 0.5 else frame,
            max(round(width * scale), 1),
            max(round(height * scale), 1),
            "bgr24",
            src_colorspace=Colorspace.ITU709 if untagged_hd else None,
            interpolation="AREA" if scale < 0.5 else "BICUBIC",
            dst_color_trc=ColorTrc.BT709 if hdr else None,
            dst_color_primaries=ColorPrimaries.BT709 if hdr else None,
        ).to_ndarray()
        a, b, _, c, d, *_ = display_matrix(frame) or (1, 0, 0, 0, 1)
        if abs(b) > abs(a):
            image, a, d = image.swapaxes(0, 1), c, b
        return np.ascontiguousarray(image[:: -1 if d < 0 else 1, :: -1 if a < 0 else 1], np.uint8)


def _deinterlaced(frame: av.VideoFrame) -> av.VideoFrame:
    graph = Graph()
    graph.link_nodes(graph.add_buffer(frame), graph.add("estdif", "mode=frame"), graph.add("buffersink"))
    graph.vpush(frame)
    graph.vpush(None)
    return graph.vpull()
