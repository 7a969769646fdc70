"""The objects and data packets of ASF and WMV."""

from pathlib import Path

from otio_shots.media.framing.chain import Chain, Unit, plain_unit

_OBJECTS = (bytes.fromhex("3026b275"), bytes.fromhex("3626b275"))
_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_PACKET_SIZE = slice(92, 96)
_DATA_HEADER_BYTES = 50
_LONGEST_HEADER_BYTES = 2**24
# The error correction data that writers put at the start of every packet.
_PACKET_OPENING = b"\x82\0\0"


def _object(header: bytes) -> Unit | None:
    length = int.from_bytes(header[16:24], "little")
    return plain_unit(length) if header.startswith(_OBJECTS) and length >= 24 else None


class Asf(Chain):
    """The data object is a run of packets of one size. FFmpeg reads on through any that are broken."""

    def __init__(self, path: Path):
        super().__init__(path, _object)
        data = min(int.from_bytes(self.read(16, 8), "little"), _LONGEST_HEADER_BYTES)
        header = self.read(0, data)
        properties = header[header.find(_FILE_PROPERTIES) :]
        self._first = self._checked = data + _DATA_HEADER_BYTES
        self._end = data + int.from_bytes(self.read(data + 16, 8), "little")
        self._stride = int.from_bytes(properties[_PACKET_SIZE], "little") if self._opens(self._first) else 0

    def _opens(self, position: int) -> bool:
        return self.read(position, len(_PACKET_OPENING)) == _PACKET_OPENING

    def resume(self, position: int) -> None:
        if self._stride:
            self._checked = position - (position - self._first) % self._stride

    def reaches(self, position: int) -> bool:
        if not self._stride:
            return True
        unbroken = all(map(self._opens, range(self._checked, position + 1, self._stride)))
        self.resume(max(position, self._checked))
        return unbroken

    def is_complete(self) -> bool:
        return super().is_complete() and self.reaches(self._end - self._stride)
