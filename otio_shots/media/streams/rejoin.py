"""Where to take up a stream that is joined in the middle, or joined again."""

import zlib
from collections import deque
from collections.abc import Iterator

from av.video.stream import VideoStream

from otio_shots.media.streams.splice import Packet

_KEYFRAMES_REMEMBERED = 1024


def from_keyframe(packets: Iterator[Packet], video: VideoStream) -> Iterator[Packet]:
    """Skip to a keyframe, and then the frames that lean on what came before it."""
    key = next((packet for packet in packets if packet.stream is video and packet.is_keyframe), None)
    if key is None:
        return
    shown_from = key.pts
    yield key
    for packet in packets:
        if packet.stream is video and packet.pts is not None and shown_from is not None:
            if packet.pts < shown_from and not packet.is_keyframe:
                continue
            shown_from = None
        yield packet


class Replays:
    """Knows the first and the latest keyframes, since an HTTP server starts each client some way back.

    `from_the_start` tells whether the last connection began with the first.
    """

    def __init__(self) -> None:
        self._first: tuple[int, int] | None = None
        self._latest: deque[tuple[int, int]] = deque(maxlen=_KEYFRAMES_REMEMBERED)
        self.from_the_start = False

    def skipped(self, packets: Iterator[Packet], video: VideoStream) -> Iterator[Packet]:
        """Yield the packets of a connection, less those up to its first keyframe that is new."""
        self.from_the_start, begun, skipping = False, False, False
        for packet in packets:
            if packet.stream is video and packet.is_keyframe:
                mark = (packet.pts or 0, zlib.crc32(packet))
                if not begun:
                    self.from_the_start = mark == self._first
                    skipping = self.from_the_start or mark in self._latest
                begun, skipping = True, skipping and mark[0] <= self._latest[-1][0]
                if not skipping:
                    self._first = self._first or mark
                    self._latest.append(mark)
            if not skipping:
                yield packet
