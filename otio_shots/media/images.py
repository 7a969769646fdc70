"""A numbered image sequence, read as if it were one container."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Self

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from otio_shots.media.limits import MAX_IMAGE_BYTES
from otio_shots.media.numbering import Images

# A smaller packet would be taken for one that holds no picture, and so is not missed.
_FEWEST_BYTES = 64


class ImageSequence:
    """The open container of one image, with a `demux` and a `seek` that go through them all.

    FFmpeg's own reader of sequences takes a pattern, and stops at the first missing number. Timestamps
    here are frame numbers.
    """

    def __init__(self, images: Images, one_image: InputContainer):
        self.images, self._container = images, one_image
        self._next = 0

    def __getattr__(self, name: str) -> Any:
        return getattr(self._container, name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def seek(self, offset: int, **_: object) -> None:
        self._next = max(bisect_right(self.images.frames, offset) - 1, 0)

    def demux(self, stream: VideoStream) -> Iterator[av.Packet[Any]]:
        while self._next < len(self.images.frames):
            frame = self.images.frames[self._next]
            self._next += 1
            packet = av.Packet(self._contents(frame))
            packet.stream, packet.time_base, packet.is_keyframe = stream, stream.time_base, True
            packet.pts, packet.dts, packet.duration = frame, frame, self.images.numbering.step
            yield packet

    def _contents(self, frame: int) -> bytes:
        """Return zeros, which no decoder accepts, for a file that is empty or cannot be read."""
        path = self.images.path(frame)
        with suppress(OSError):
            if path.stat().st_size <= MAX_IMAGE_BYTES:
                return path.read_bytes().ljust(_FEWEST_BYTES, b"\0")
        return bytes(_FEWEST_BYTES)
