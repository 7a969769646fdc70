"""Whole frames by their numbers, for clips, stills and the review page."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import dropwhile
from typing import Any, Generic, TypeAlias, TypeVar

import av
import numpy as np
from av.container import InputContainer
from av.filter.graph import Graph
from av.sidedata.sidedata import Type as SideData
from av.video.reformatter import ColorPrimaries, Colorspace, ColorTrc, VideoReformatter
from av.video.stream import VideoStream

from otio_shots.errors import InputError
from otio_shots.media.clock import FrameClock
from otio_shots.media.container import main_video_stream
from otio_shots.media.facts import fraction
from otio_shots.values import Pixels

Content = TypeVar("Content", av.VideoFrame, "av.Packet[Any]")
Timed: TypeAlias = tuple[int | None, Content]

HDR_CURVES = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
UNTAGGED = 2
_TRANSPORT_FORMATS = {"mpegts", "mpeg"}
# Elsewhere the clock may be reset in mid-file, so a number is known only by reading from the start.
_INDEXED_FORMATS = {"mov", "matroska", "mxf"}
# A seek throws away the frames that the decoder's threads have in hand.
_SEEK_COST_FRAMES = 8


def is_indexed(container: InputContainer) -> bool:
    return container.format.name.split(",")[0] in _INDEXED_FORMATS


def coded(container: InputContainer, stream: VideoStream) -> "Iterator[Timed[av.Packet[Any]]]":
    """Yield the packets of a stream in which each is one whole picture."""
    with suppress(av.FFmpegError):
        for packet in container.demux(stream):
            if packet.size and not packet.is_discard:
                yield packet.pts, packet


def decoded(container: InputContainer, stream: VideoStream) -> Iterator[Timed[av.VideoFrame]]:
    """Yield the pictures that can be decoded, in the order shown."""

    def decode(packet: "av.Packet[Any] | None") -> Iterator[Timed[av.VideoFrame]]:
        with suppress(av.FFmpegError):
            yield from ((frame.best_effort_timestamp, frame) for frame in stream.cctx.decode(packet))

    if not stream.cctx.is_open:
        stream.cctx.thread_type = "AUTO"
    with suppress(av.FFmpegError):
        for packet in container.demux(stream):
            if packet.size:
                yield from decode(packet)
    yield from decode(None)


@dataclass(frozen=True, slots=True)
class Shown(Generic[Content]):
    """A picture, its number, and its exact time from frame 0."""

    frame: int
    seconds: Fraction
    content: Content


class FrameReader(Generic[Content]):
    """Goes forward through a video, and seeks where that saves decoding.

    `read` is `decoded` or `coded`. `shift` turns the source's present clock into seconds from frame 0.
    """

    def __init__(
        self,
        container: InputContainer,
        name: str,
        rate: Fraction,
        read: Callable[[InputContainer, VideoStream], Iterator[Timed[Content]]],
    ) -> None:
        self._container, self._name, self._rate = container, name, rate
        self.stream = main_video_stream(container, name)
        self._read: Callable[[], Iterator[Timed[Content]]] = lambda: read(container, self.stream)
        self._time_base = fraction(self.stream.time_base)
        self.shift = Fraction(0)
        self._origin: int | None = None
        self._reached = 0
        self._pictures: Iterator[Shown[Content]] = self._numbered(self._read())
        first = next(self._pictures, None)
        if first is None:
            raise InputError(f"{name}: no frame of its video can be decoded")
        self._showing: Shown[Content] = first
        self._coming: Shown[Content] | None = next(self._pictures, None)

    def _numbered(self, pictures: Iterator[Timed[Content]]) -> Iterator[Shown[Content]]:
        transport = self._container.format.name in _TRANSPORT_FORMATS
        clock = FrameClock(self._rate, self._time_base, live=transport, wrap=2**33 if transport else None)
        if self._origin is not None:
            clock.number(self._origin)
        for pts, content in pictures:
            frame = clock.number(pts)
            seconds = frame / self._rate
            if pts is not None:
                at_origin = self._origin is None and frame == 0
                if at_origin:
                    self._origin = pts
                if at_origin or abs(pts * self._time_base + self.shift - seconds) * 2 * self._rate > 1:
                    self.shift = seconds - pts * self._time_base
                seconds = pts * self._time_base + self.shift
            self._reached = frame + max(round((content.duration or 0) * self._time_base * self._rate), 1)
            yield Shown(frame, seconds, content)

    def _worth_seeking(self, pts: int, frames_ahead: int) -> bool:
        index = self.stream.index_entries
        keyframe = index.search_timestamp(pts)
        if keyframe < 0 or keyframe == len(index) - 1:
            # The index may be unread or incomplete.
            return frames_ahead > 2 * self._rate
        frames_past_keyframe = (pts - index[keyframe].timestamp) * self._time_base * self._rate
        return frames_ahead - frames_past_keyframe > _SEEK_COST_FRAMES

    def _seek_before(self, frame: int) -> None:
        """Land before the frame, since the picture before a keyframe may share its number."""
        if self._origin is None or not is_indexed(self._container):
            return
        origin, units_per_frame = self._origin, 1 / (self._rate * self._time_base)
        target, frames_ahead = frame - 1, frame - self._showing.frame
        if frames_ahead <= _SEEK_COST_FRAMES:
            return
        if not self._worth_seeking(origin + int(target * units_per_frame), frames_ahead):
            return
        while True:
            try:
                self._container.seek(origin + int(max(target, 0) * units_per_frame), stream=self.stream)
            except av.FFmpegError:
                if target == frame - 1:
                    return
                raise InputError(f"{self._name}: its index is damaged near frame {frame}") from None
            # Pictures that lead a keyframe may be built on others that were not decoded.
            self._pictures = self._numbered(dropwhile(lambda timed: not _is_key(timed[1]), self._read()))
            landed = next(self._pictures, None)
            if landed and (landed.frame < frame or target <= 0):
                self._showing, self._coming = landed, next(self._pictures, None)
                return
            if target <= 0:
                raise InputError(f"{self._name}: its index is damaged near frame {frame}")
            target -= 3 * (frame - target) + 4

    def _step(self, coming: Shown[Content]) -> None:
        if coming.frame > self._showing.frame:
            self._showing = coming
        self._coming = next(self._pictures, None)

    def _check_reaches(self, frame: int) -> None:
        if self._coming is None and frame >= self._reached:
            raise InputError(f"{self._name}: ends after {self._reached} frames, before the timeline does")

    def at(self, frame: int) -> Content:
        """Return the picture on screen at that frame. Of pictures that share a number, the first counts."""
        self._seek_before(frame)
        while self._showing.frame < frame and self._coming and self._coming.frame <= frame:
            self._step(self._coming)
        self._check_reaches(frame)
        return self._showing.content

    def span(self, start: int, end: int) -> Iterator[Shown[Content]]:
        """Yield the picture on screen at `start`, then those that follow it before `end`.

        Further pictures that share the last number are left out: they may belong to the next shot.
        """
        yield Shown(start, start / self._rate, self.at(start))
        while (coming := self._coming) and coming.frame < end:
            if coming.frame < end - 1 or coming.frame > self._showing.frame:
                yield coming
            self._step(coming)
        self._check_reaches(end - 1)


def _is_key(content: "av.VideoFrame | av.Packet[Any]") -> bool:
    return content.key_frame if isinstance(content, av.VideoFrame) else content.is_keyframe


def display_matrix(frame: av.VideoFrame) -> list[int] | None:
    matrix = frame.side_data.get(SideData.DISPLAYMATRIX)
    return None if matrix is None else np.frombuffer(bytes(matrix), np.int32).tolist()


class Developer:
    """Turns frames into pictures as a player shows them: upright, with square pixels, in sRGB."""

    def __init__(self, reader: FrameReader[av.VideoFrame]):
        self._pixel_aspect = fraction(reader.stream.sample_aspect_ratio) or Fraction(1)
        self._reformatter = VideoReformatter()

    def __call__(self, frame: av.VideoFrame, longest_side: int | None = None) -> Pixels:
        """Return the picture as BGR, no larger than `longest_side`."""
        width, height = frame.width * self._pixel_aspect, Fraction(frame.height)
        scale = min(Fraction(longest_side) / max(width, height), Fraction(1)) if longest_side else 1
        hdr = frame.color_trc in HDR_CURVES
        # Players take untagged HD for BT.709, where the scaler would take it for BT.601.
        untagged_hd = frame.colorspace == UNTAGGED and frame.height > 576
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
