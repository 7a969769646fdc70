"""Intra-only video: every fourth frame, and those between that are unlike both."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from otio_shots.media.coarse.replay import Group, Spared
from otio_shots.media.coarse.slices import spending
from otio_shots.media.recount import Packet

_STRIDE = 4
# How far a frame may lie from the nearer end of its run, as a multiple of the distance between the ends.
_DETOUR, _NOISE = 1.4, 0.002


def _agrees(codec: str, run: list[Packet]) -> bool:
    found = [spending(codec, memoryview(packet)) for packet in run]
    tables = [table for table in found if table is not None]
    times = [packet.pts for packet in run if packet.pts is not None and not packet.is_discard]
    if len(tables) < len(run) or len(set(map(len, tables))) > 1 or len(times) < len(run):
        return False
    from_first, from_last = (np.abs(tables - end).mean(1) for end in (tables[0], tables[-1]))
    in_order = times == sorted(set(times))
    return in_order and bool(np.minimum(from_first, from_last).max() <= _DETOUR * from_first[-1] + _NOISE)


def spare_intra(packets: Iterable[Packet | None], codec: str) -> Iterator[Packet | Spared | None]:
    run: list[Packet] = []
    for packet in packets:
        if packet is None:
            yield from chain(run[1:], [None])
            run = []
            continue
        run.append(packet)
        if len(run) > _STRIDE:
            calm = _agrees(codec, run)
            yield from (
                Spared(each.pts or 0, Group([each], {each.pts})) if calm else each for each in run[1:-1]
            )
            run = [packet]
        if len(run) == 1:
            yield packet
    yield from run[1:]
