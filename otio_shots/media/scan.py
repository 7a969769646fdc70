"""Finding a frame in a transport or program stream without decoding what comes before it.

Such a stream has no index, and its clock may jump anywhere, so a seek could not tell which frame it found.
"""

from collections.abc import Iterator
from copy import copy
from itertools import chain

from otio_shots.media.clock import FrameClock, unwrapped
from otio_shots.media.recount import Packet

_MOST_PACKETS_HELD = 3000


def _groups(packets: Iterator[Packet | None]) -> Iterator[list[Packet | None]]:
    """Yield the packets from each keyframe that has a timestamp up to the next."""
    group: list[Packet | None] = []
    for packet in packets:
        opens = packet is not None and packet.is_keyframe and packet.pts is not None
        if group and (opens or len(group) >= _MOST_PACKETS_HELD):
            yield group
            group = []
        group.append(packet)
    yield group


def skip_to(
    frame: int, packets: Iterator[Packet | None], clock: FrameClock, wrap: int
) -> tuple[Iterator[Packet | None], FrameClock]:
    """Return the packets from the last keyframe up to `frame`, and the clock as it stands before them."""
    groups = _groups(packets)
    kept: list[Packet | None] = []
    clock_before = copy(clock)
    for group in groups:
        key = group[0] if group else None
        if key is None or key.pts is None or not key.is_keyframe:
            return chain(kept, group, chain.from_iterable(groups)), clock_before
        offsets = sorted(
            unwrapped(packet.pts - key.pts, wrap)
            for packet in group
            if packet is not None and packet.pts is not None
        )
        # Frames that lead the first keyframe cannot be decoded, and have no number.
        for offset in offsets[: offsets.index(0)] if kept else ():
            clock.number(key.pts + offset)
        at_key = copy(clock)
        if clock.number(key.pts) > frame and kept:
            return chain(kept, group, chain.from_iterable(groups)), clock_before
        for offset in offsets[offsets.index(0) + 1 :]:
            clock.number(key.pts + offset)
        kept, clock_before = group, at_key
    return iter(kept), clock_before
