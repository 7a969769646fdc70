"""DV has no checksum, and any bytes decode; but its frames have one size, and its blocks are numbered."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import av

from otio_shots.media.recount import Packet

_FRAME_BYTES = (120_000, 144_000)
_BLOCK_BYTES, _SEQUENCE_BYTES = 80, 12_000
# A header, two subcode and three auxiliary blocks, then nine times one of sound and 15 of picture.
_BLOCK_NUMBERS = bytes(
    [0, 0, 1, 0, 1, 2, *(n for row in range(9) for n in (row, *range(15 * row, 15 * row + 15)))]
)


def checked(packet: Packet) -> Packet:
    """Flag a frame of 25 Mbit/s as corrupt if its numbers are out of order."""
    if packet.size in _FRAME_BYTES:
        frame, count = bytes(packet), packet.size // _SEQUENCE_BYTES
        sequences = [byte >> 4 for byte in frame[1::_SEQUENCE_BYTES]]
        packet.is_corrupt |= sequences != [*range(count)] or frame[2::_BLOCK_BYTES] != _BLOCK_NUMBERS * count
    return packet


def evenly(packets: Iterator[Packet], path: Path) -> Iterator[Packet]:
    """Read a bare file on from its first packet. After a broken header FFmpeg stops, or loses step."""
    first = next(packets, None)
    if first is None or first.pos is None or first.pts is None or not first.duration:
        return
    with path.open("rb") as file:
        file.seek(first.pos)
        for count, frame in enumerate(iter(partial(file.read, first.size), b"")):
            packet = av.Packet(frame)
            packet.stream, packet.time_base, packet.duration = first.stream, first.time_base, first.duration
            packet.pts = packet.dts = first.pts + count * first.duration
            packet.is_keyframe, packet.is_corrupt = True, len(frame) < first.size
            yield packet
