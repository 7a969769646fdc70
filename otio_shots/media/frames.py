"""Whole frames by their numbers, for clips, stills and the review page."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import dropwhile, groupby, islice
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.video.stream import VideoStream

from otio_shots.errors import InputError
from otio_shots.media.clock import FrameClock, transport_wrap
from otio_shots.media.container import format_of, main_video_stream
from otio_shots.media.facts import fraction
from otio_shots.media.images import ImageSequence

type Timed[Content: (av.VideoFrame, av.Packet[Any])] = tuple[int | None, Content]

# Elsewhere the clock may be reset in mid-file, so a number is known only by reading from the start.
_INDEXED_FORMATS = {"mov", "matroska", "mxf"}
# A seek throws away the frames that the decoder's threads have in hand.
_SEEK_COST_FRAMES = 8
_MOST_PICTURES_A_NUMBER = 16
# Containers round timestamps, Matroska to the millisecond.
_ROUNDING_SECONDS = Fraction(1, 900)


def is_indexed(container: InputContainer) -> bool:
    return isinstance(container, ImageSequence) or format_of(container) in _INDEXED_FORMATS


def coded(container: InputContainer, stream: VideoStream) -> Iterator[Timed[av.Packet[Any]]]:
    """Yield the packets of a stream in which each is one whole picture."""
    with suppress(av.FFmpegError):
        for packet in container.demux(stream):
            if packet.size and not packet.is_discard:
                yield packet.pts, packet


def decoded(container: InputContainer, stream: VideoStream) -> Iterator[Timed[av.VideoFrame]]:
    """Yield the pictures that can be decoded, in the order shown."""

    def decode(packet: av.Packet[Any] | None) -> Iterator[Timed[av.VideoFrame]]:
        with suppress(av.FFmpegError):
            for frame in stream.cctx.decode(packet):
                yield frame.dts if container.format.name == "avi" else frame.best_effort_timestamp, frame

    if not stream.cctx.is_open:
        stream.cctx.thread_type = "AUTO"
    with suppress(av.FFmpegError):
        for packet in container.demux(stream):
            if packet.size:
                yield from decode(packet)
    yield from decode(None)


@dataclass(frozen=True, slots=True)
class Shown[Content: (av.VideoFrame, av.Packet[Any])]:
    """A picture, its number, and its exact time from frame 0."""

    frame: int
    seconds: Fraction
    content: Content


class FrameReader[Content: (av.VideoFrame, av.Packet[Any])]:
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
        self.span_end = Fraction(0)
        self._groups: Iterator[list[Shown[Content]]] = self._grouped(self._read())
        # The pictures of three numbers in a row. Only at a variable rate does a number have several.
        self._before: list[Shown[Content]] = []
        self._showing: list[Shown[Content]] = next(self._groups, [])
        self._coming: list[Shown[Content]] = next(self._groups, [])
        if not self._showing:
            raise InputError(f"{name}: no frame of its video can be decoded")

    @property
    def sound_shift(self) -> Fraction:
        """AVI holds only times of decoding, so its pictures seem late by the decoder's delay."""
        if self._container.format.name != "avi" or self._origin is None:
            return self.shift
        return self.shift + min(self._origin, self.stream.cctx.reorder_depth) * self._time_base

    def _grouped(self, pictures: Iterator[Timed[Content]]) -> Iterator[list[Shown[Content]]]:
        for _, group in groupby(self._numbered(pictures), lambda shown: shown.frame):
            yield list(islice(group, _MOST_PICTURES_A_NUMBER))

    def _numbered(self, pictures: Iterator[Timed[Content]]) -> Iterator[Shown[Content]]:
        wrap = transport_wrap(self._container.format.name)
        clock = FrameClock(self._rate, self._time_base, live=bool(wrap), wrap=wrap)
        if self._origin is not None:
            clock.number(self._origin)
        for pts, content in pictures:
            frame = clock.number(pts)
            seconds = frame / self._rate
            if pts is not None:
                off_grid = pts * self._time_base + self.shift - seconds
                at_origin = self._origin is None and frame == 0
                self._origin = pts if at_origin else self._origin
                if at_origin or abs(off_grid) * 2 * self._rate > 1:
                    self.shift -= off_grid
                elif abs(off_grid) > _ROUNDING_SECONDS:
                    seconds += off_grid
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
        target, frames_ahead = frame - 1, frame - self._showing[0].frame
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
            self._groups = self._grouped(dropwhile(lambda timed: not _is_key(timed[1]), self._read()))
            landed = next(self._groups, [])
            if landed and (landed[0].frame < frame or target <= 0):
                self._before, self._showing, self._coming = [], landed, next(self._groups, [])
                return
            if target <= 0:
                raise InputError(f"{self._name}: its index is damaged near frame {frame}")
            target -= 3 * (frame - target) + 4

    def _step(self) -> None:
        self._before, self._showing, self._coming = self._showing, self._coming, next(self._groups, [])

    def _check_reaches(self, frame: int) -> None:
        if not self._coming and frame >= self._reached:
            raise InputError(f"{self._name}: ends after {self._reached} frames, before the timeline does")

    def at(self, frame: int) -> Content:
        """Return the picture that the detector saw at that frame: the first with its number, or one held."""
        self._seek_before(frame)
        while self._coming and self._coming[0].frame <= frame:
            self._step()
        self._check_reaches(frame)
        return self._showing[0].content

    def span(self, start: int, end: int) -> Iterator[Shown[Content]]:
        """Yield every picture of the shot from `start` to `end`, and leave its end in `span_end`."""
        self.at(start)
        if self._showing[0].frame == start:
            pictures = _across_cut(self._before, self._showing) + self._showing
        else:
            pictures = [Shown(start, start / self._rate, self._showing[-1].content)]
        while self._coming and self._coming[0].frame < end:
            yield from pictures
            self._step()
            pictures = self._showing
        self._check_reaches(end - 1)
        self.span_end = end / self._rate
        if self._coming and self._coming[0].frame == end:
            across = _across_cut(self._showing, self._coming)
            self.span_end = (across or self._coming)[0].seconds
            pictures = pictures[: max(len(pictures) - len(across), 1)]
        yield from pictures


def _across_cut[Content: (av.VideoFrame, av.Packet[Any])](
    before: list[Shown[Content]], after: list[Shown[Content]]
) -> list[Shown[Content]]:
    """Return those pictures of the last number before a cut that already show the next shot.

    The detector saw only the first picture of each number, so the cut lies at the greatest change between.
    """
    if len(before) < 2:
        return []
    images = np.array([_glimpse(shown.content) for shown in before + after[:1]], np.int16)
    return before[int(np.abs(np.diff(images, axis=0)).sum(axis=(1, 2, 3)).argmax()) + 1 :]


def _glimpse(content: av.VideoFrame | av.Packet[Any]) -> Any:
    with suppress(av.FFmpegError):
        for frame in [content] if isinstance(content, av.VideoFrame) else content.decode():
            return frame.to_ndarray(width=32, height=18, format="rgb24", interpolation="AREA")
    return np.zeros((18, 32, 3))


def _is_key(content: av.VideoFrame | av.Packet[Any]) -> bool:
    return content.key_frame if isinstance(content, av.VideoFrame) else content.is_keyframe
