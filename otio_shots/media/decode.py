"""From packets to pictures, going on past those that cannot be decoded."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import av
from av.container import InputContainer
from av.video.stream import VideoStream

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


class Decoder:
    """Decodes one stream on all cores. `first` keeps the first frame, for the facts that only it holds."""

    def __init__(self, stream: VideoStream, thumbnailer: Thumbnailer, *, deblock: bool | None = None):
        self._codec = stream.cctx
        self._codec.thread_type = "AUTO"
        if not (self._codec.width * self._codec.height < _LARGE_PICTURE if deblock is None else deblock):
            self._codec.options = {"skip_loop_filter": "all"}
        self._thumbnailer = thumbnailer
        self.first: av.VideoFrame | None = None
        self.failed = False

    def pictures(self, packets: Iterable["av.Packet[Any] | None"]) -> Iterator[Picture]:
        """Yield pictures in the order shown. `failed` stays set from an error until the next keyframe."""
        self.failed = False
        for packet in packets:
            if packet is None:
                self.failed = True
            else:
                yield from self._decode(packet)
        yield from self._decode(None)

    def _decode(self, packet: "av.Packet[Any] | None") -> Iterator[Picture]:
        try:
            frames = self._codec.decode(packet)
        except av.FFmpegError:
            self.failed = True
            return
        for frame in frames:
            self.first = self.first or frame
            corrupt = frame.is_corrupt or bool(frame.decode_error_flags)
            self.failed = corrupt or (self.failed and not frame.key_frame)
            yield Picture(
                frame.best_effort_timestamp, frame.duration, self._thumbnailer(frame), not self.failed
            )
