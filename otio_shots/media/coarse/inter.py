"""Long-GOP video: B-frames that nothing is built on, where packet sizes run evenly.

Asking for such a frame afterwards means decoding again from the keyframe, so doubt decodes it now.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from statistics import median
from typing import NamedTuple

from otio_shots.media.coarse.replay import Group, Spared
from otio_shots.media.recount import Packet

_NEIGHBOURS = 3
_LONGEST_BUNCH = 32
# What is kept for decoding again is bounded; further from a keyframe, every frame is decoded.
_MOST_PACKETS, _MOST_BYTES = 600, 32_000_000
# How far sizes may stray from their neighbours', as a factor. Tiny packets are mostly headers.
_LEADER_STRAY, _B_STRAY, _HEADERS = 1.6, 2.0, 60
# B-frames above this share of a keyframe mean fast motion, in which a cut does not stand out.
_BUSY_SHARE = 0.2


class _Bunch(NamedTuple):
    """A packet, and the B-frames that follow it but are shown before it. `leader` is None for a loss."""

    leader: Packet | None
    followers: list[Packet]
    disposable: list[Packet]
    group: Group | None


def _bunches(packets: Iterable[Packet | None], is_disposable: Callable[[bytes], bool]) -> Iterator[_Bunch]:
    bunch, group, kept_bytes, earlier = None, None, 0, None
    for packet in packets:
        if packet is not None and packet.is_keyframe:
            group, kept_bytes = Group(), 0
        kept_bytes += packet.size if packet else 0
        if (
            packet is None
            or packet.pts is None
            or kept_bytes > _MOST_BYTES
            or (group and len(group.packets) > _MOST_PACKETS)
        ):
            group = None
        if packet is not None and bunch and _follows(packet, bunch, earlier):
            bunch.followers.append(packet)
            if group and not packet.is_discard and is_disposable(bytes(packet)):
                bunch.disposable.append(packet)
                group.disposable.add(packet.pts)
        else:
            yield from [bunch] if bunch else []
            earlier = bunch.leader.pts if bunch and bunch.leader else None
            bunch = _Bunch(packet, [], [], group)
        if packet is not None and group:
            group.packets.append(packet)
    yield from [bunch] if bunch else []


def _follows(packet: Packet, bunch: _Bunch, earlier: int | None) -> bool:
    """A B-frame lies between two leaders; a time before both is a jump of the clock."""
    if bunch.leader is None or bunch.leader.pts is None or packet.pts is None or earlier is None:
        return False
    between = earlier < packet.pts < bunch.leader.pts
    return between and not packet.is_keyframe and len(bunch.followers) < _LONGEST_BUNCH


def _strays(size: float, usual: list[float], factor: float) -> bool:
    return not usual or not 1 / factor < (size + _HEADERS) / (median(usual) + _HEADERS) < factor


def _anchor_bytes(bunch: _Bunch) -> float:
    """The reference frames' bytes, which grow slowly with the distance that they bridge."""
    total = sum(packet.size for packet in [bunch.leader, *bunch.followers] if packet)
    return float(
        (total - sum(packet.size for packet in bunch.disposable)) / (1 + len(bunch.followers)) ** 0.6
    )


def _is_calm(bunch: _Bunch, around: Iterable[_Bunch]) -> bool:
    # The B-frames shown before a keyframe are built on the group before it.
    if not bunch.disposable or not bunch.group or not bunch.leader or bunch.leader.is_keyframe:
        return False
    others = [each for each in around if each is not bunch and each.leader and not each.leader.is_keyframe]
    usual = [float(packet.size) for each in others for packet in each.disposable]
    busy = _BUSY_SHARE * bunch.group.packets[0].size
    return not (
        _strays(_anchor_bytes(bunch), [_anchor_bytes(each) for each in others], _LEADER_STRAY)
        or any(packet.size > busy or _strays(packet.size, usual, _B_STRAY) for packet in bunch.disposable)
    )


def spare_inter(
    packets: Iterable[Packet | None], is_disposable: Callable[[bytes], bool]
) -> Iterator[Packet | Spared | None]:
    padding = [_Bunch(None, [], [], None)] * _NEIGHBOURS
    around = deque(padding, maxlen=2 * _NEIGHBOURS + 1)
    for newest in chain(_bunches(packets, is_disposable), padding):
        around.append(newest)
        if len(around) == around.maxlen:
            bunch = around[_NEIGHBOURS]
            spared = bunch.disposable if _is_calm(bunch, around) else []
            yield from (Spared(packet.pts or 0, bunch.group) for packet in spared if bunch.group)
            yield bunch.leader
            yield from (packet for packet in bunch.followers if packet not in spared)
