"""The elements of Matroska and WebM."""

from pathlib import Path

from otio_shots.media.framing.chain import PacketChain, Unit, plain_unit

_SEGMENT, _CLUSTER, _BLOCK_GROUP = 0x18538067, 0x1F43B675, 0xA0
_MATROSKA_ELEMENTS = {
    # The header, and the children of a segment.
    *(0x1A45DFA3, 0x114D9B74, 0x1549A966, 0x1654AE6B, 0x1C53BB6B, 0x1941A469, 0x1043A770, 0x1254C367),
    # Padding and checksums, the children of a cluster, and those of a block group.
    *(0xEC, 0xBF, 0xE7, 0x5854, 0xA7, 0xAB, 0xA3, 0xAF),
    *(0xA1, 0xA2, 0x75A1, 0x9B, 0xFA, 0xFB, 0xFD, 0xA4, 0x75A2, 0x8E, 0xC8),
}
_LONGEST_CLUSTER_BYTES = 2**25


def _matroska_element(header: bytes) -> Unit | None:
    name_bytes = 9 - header[0].bit_length()
    name = int.from_bytes(header[:name_bytes])
    size_bytes = 9 - header[name_bytes].bit_length()
    parent = name in (_SEGMENT, _CLUSTER, _BLOCK_GROUP)
    if size_bytes > 8 or not (parent or name in _MATROSKA_ELEMENTS):
        return None
    own, unknown = name_bytes + size_bytes, 2 ** (7 * size_bytes) - 1
    size = int.from_bytes(header[name_bytes:own]) & unknown
    return Unit(own if size == unknown else own + size, own) if parent else plain_unit(own + size)


class Matroska(PacketChain):
    def __init__(self, path: Path):
        super().__init__(path, _matroska_element)
        self._follow(1)
        self._follow((self._next or 0) + 1)
        # Without a size of its own, the segment runs to the end of the file.
        self._end = self._promised if self._promised > (self._next or 0) else self.size

    def resume(self, position: int) -> None:
        self._next, self._promised = None, 0
        for reach in (2**10, _LONGEST_CLUSTER_BYTES):
            start = max(position - reach, 0)
            if (found := self.read(start, position - start).rfind(_CLUSTER.to_bytes(4))) >= 0:
                self._next = start + found
                break
        if not self._follow(position):
            self._next = None

    def is_complete(self) -> bool:
        return self._end <= self.size and self._follow(self._end) and self._promised <= self.size
