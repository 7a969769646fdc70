"""Decoding, on request, a frame that was passed over."""

from contextlib import suppress
from dataclasses import dataclass, field

import av
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

from otio_shots.media.codec import CodecSetup, twin
from otio_shots.media.recount import Packet
from otio_shots.media.thumbnails import Thumbnailer
from otio_shots.values import Pixels


@dataclass(eq=False)
class Group:
    """Packets from a keyframe on, as far as they have been read, and the times of those not built on."""

    packets: list[Packet] = field(default_factory=list)
    disposable: set[int | None] = field(default_factory=set)

    @property
    def alone(self) -> bool:
        return len(self.packets) == 1


@dataclass(frozen=True, order=True)
class Spared:
    """A frame that need not be decoded. It keeps its group in memory for as long as it may be asked for."""

    pts: int
    group: Group = field(compare=False)


class Replayer:
    """A second decoder. It keeps its place, so requests in order cost at most one more pass over a group."""

    def __init__(self, stream: VideoStream, thumbnailer: Thumbnailer, setup: CodecSetup):
        self._stream, self._thumbnailer, self._setup = stream, thumbnailer, setup
        self._codec: VideoCodecContext | None = None
        self._group: Group | None = None
        self._place: int | None = None
        self._images: dict[int, Pixels] = {}

    def image(self, spared: Spared) -> Pixels | None:
        """Return the frame's thumbnail, or None if it cannot be decoded."""
        wanted, group = spared.pts, spared.group
        codec = self._codec = self._codec or twin(self._stream.cctx)
        if group is not self._group or (self._place is None and wanted not in self._images):
            self._group, self._place, self._images = group, 0, {}
            self._setup.restart(codec, group.packets[0], alone=group.alone)
        while wanted not in self._images and self._place is not None:
            packet = group.packets[self._place] if self._place < len(group.packets) else None
            self._place = None if packet is None else self._place + 1
            if packet is None or packet.pts not in group.disposable or (packet.pts or 0) >= wanted:
                with suppress(av.FFmpegError, MemoryError):
                    for frame in codec.decode(packet):
                        if frame.pts in group.disposable and not frame.decode_error_flags:
                            self._images[frame.pts or 0] = self._thumbnailer(frame)
        self._images = {pts: image for pts, image in self._images.items() if pts >= wanted}
        return self._images.get(wanted)
