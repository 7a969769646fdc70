"""Where FFmpeg only counts packets for timestamps, a lost packet would move all later frames. Not so here."""

from collections.abc import Iterator
from typing import Any

import av
from av.video.stream import VideoStream

type Packet = av.Packet[Any]

_AVI_CHUNK_HEADER_BYTES = 8


def _delay(packet: Packet, units: int) -> None:
    packet.dts = None if packet.dts is None else packet.dts + units
    packet.pts = None if packet.pts is None else packet.pts + units


def by_index(packets: Iterator[Packet], stream: VideoStream) -> Iterator[Packet | None]:
    """Time the packets of an AVI file by its index. None stands for those that only the index has."""
    index, entry, lost = stream.index_entries, 0, 0
    for packet in packets:
        position = (packet.pos or 0) - _AVI_CHUNK_HEADER_BYTES
        while entry < len(index) - 1 and index[entry].pos < position:
            entry += 1
        listed = len(index) and index[entry].pos == position
        if listed and packet.dts is not None and index[entry].timestamp > packet.dts + lost:
            lost = index[entry].timestamp - packet.dts
            yield None
        _delay(packet, lost)
        yield packet


def by_position(packets: Iterator[Packet]) -> Iterator[Packet | None]:
    """Time frames that all have one size, and so lie evenly spaced, by their place in the file."""
    sizes: set[int] = set()
    stride = lost = 0
    before: tuple[int, int] | None = None
    for packet in packets:
        if packet.pos is not None and packet.dts is not None and packet.duration:
            if before is not None:
                distance, counted = packet.pos - before[0], (packet.dts - before[1]) // packet.duration
                missed = round(distance / stride) - counted if stride else 0
                if missed > 0 and packet.size in sizes:
                    lost += missed * packet.duration
                    yield None
                elif counted == 1 and sizes == {packet.size} and distance < 2 * packet.size:
                    stride = distance
            before = packet.pos, packet.dts
            if not stride and len(sizes) < 2:
                sizes.add(packet.size)
        _delay(packet, lost)
        yield packet
