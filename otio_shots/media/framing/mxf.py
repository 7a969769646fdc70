"""The key-length-value triplets of MXF."""

from pathlib import Path

from otio_shots.media.framing.chain import PacketChain, Unit, plain_unit

_SMPTE_KEY = bytes.fromhex("060e2b34")
_MXF_PARTITION = _SMPTE_KEY + bytes.fromhex("020501010d01020101")


def _mxf_triplet(header: bytes) -> Unit | None:
    if not header.startswith(_SMPTE_KEY):
        return None
    size_bytes = max(header[16] - 0x80, 0)
    return plain_unit(
        17 + size_bytes + (int.from_bytes(header[17 : 17 + size_bytes]) if size_bytes else header[16])
    )


class Mxf(PacketChain):
    def __init__(self, path: Path):
        super().__init__(path, self._triplet)
        self._next, self._has_footer = None, False

    def _triplet(self, header: bytes) -> Unit | None:
        self._has_footer |= header.startswith(_MXF_PARTITION + b"\x04")
        return _mxf_triplet(header)

    def reaches(self, position: int) -> bool:
        if self._next is None and self.read(position, 4) == _SMPTE_KEY:
            self._next = position
        return super().reaches(position)

    def resume(self, position: int) -> None:
        # Where the whole clip is one unit, packets do not start at a key.
        self._next, self._promised = position if self.read(position, 4) == _SMPTE_KEY else None, 0

    def _skips(self, position: int) -> bool:
        return super()._skips(position) and self.read(position, 4) == _SMPTE_KEY

    def is_complete(self) -> bool:
        if self._next is None:
            self._next = self.read(0, 2**16).find(_MXF_PARTITION)
        self._follow(self.size)
        return self._has_footer and self._promised <= self.size
