"""From packets to pictures, going on past those that cannot be decoded."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple, cast

import av
from av.container import InputContainer
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

from otio_shots.media.facts import fraction
from otio_shots.media.thumbnails import Thumbnailer
from otio_shots.values import Pixels

# From this many pixels on, the deblocking filter changes nothing that a thumbnail shows.
_LARGE_PICTURE = 1280 * 700


class Picture(NamedTuple):
    """A decoded frame before it has a number. `sound` is False where damage may have smeared it."""

    pts: int | None
    duration: int
    image: Pixels
    sound: bool


def read_packets(container: InputContainer, stream: VideoStream) -> Iterator["av.Packet[Any] | None"]:
    """Yield the stream's packets, and None if the container cannot be read to its end."""
    try:
        yield from (packet for packet in container.demux(stream) if packet.size)
    except av.FFmpegError:
        yield None


class Inspector:
    """Makes pictures of frames. `failed` stays set from an error until the next keyframe."""

    def __init__(self, thumbnailer: Thumbnailer):
        self._thumbnailer = thumbnailer
        self.failed = False

    def picture(self, frame: av.VideoFrame, pts: int | None, *, key: bool = False) -> Picture:
        corrupt = frame.is_corrupt or bool(frame.decode_error_flags)
        self.failed = corrupt or (self.failed and not (key or frame.key_frame))
        return Picture(pts, frame.duration, self._thumbnailer(frame), not self.failed)


class Decoder(Inspector):
    """Decodes on all cores. `first` keeps the first frame, for the facts that only it holds.

    Each thread holds a frame back, so `prompt` uses only as many as a sixth of a second allows.
    """

    def __init__(
        self,
        stream: VideoStream,
        thumbnailer: Thumbnailer,
        *,
        deblock: bool | None = None,
        prompt: bool = False,
    ):
        super().__init__(thumbnailer)
        self._deblock = (
            stream.cctx.width * stream.cctx.height < _LARGE_PICTURE if deblock is None else deblock
        )
        self._threads = min(int(fraction(stream.guessed_rate) / 6) or 1, os.cpu_count() or 1) if prompt else 0
        self._key_pts: int | None = None
        self.first: av.VideoFrame | None = None

    def pictures(self, packets: Iterable["av.Packet[Any] | None"]) -> Iterator[Picture]:
        """Yield pictures in the order shown. After an empty packet, those of another stream may follow."""
        self.failed = False
        codec = None
        for packet in chain(packets, [av.Packet()]):
            if packet is None:
                self.failed = True
            elif packet.size:
                codec = codec or self._codec(packet)
                # Video that refreshes a strip at a time marks its packets, but no frame, as key.
                self._key_pts = packet.pts if packet.is_keyframe else self._key_pts
                yield from self._decode(codec, packet)
            elif codec:
                yield from self._decode(codec, None)
                codec = None

    def _codec(self, packet: "av.Packet[Any]") -> VideoCodecContext:
        codec = cast(VideoStream, packet.stream).cctx
        if not codec.is_open:
            codec.thread_type, codec.thread_count = "AUTO", self._threads
            codec.options = {} if self._deblock else {"skip_loop_filter": "all"}
        return codec

    def _decode(self, codec: VideoCodecContext, packet: "av.Packet[Any] | None") -> Iterator[Picture]:
        try:
            frames = codec.decode(packet)
        except av.FFmpegError:
            self.failed = True
            return
        for frame in frames:
            self.first = self.first or frame
            key = frame.pts is not None and frame.pts == self._key_pts
            yield self.picture(frame, frame.best_effort_timestamp, key=key)
