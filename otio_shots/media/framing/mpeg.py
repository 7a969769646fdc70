"""The packets of MPEG program and transport streams."""

from pathlib import Path

from otio_shots.media.framing.chain import Chain, InFile, Unit, plain_unit

_TRANSPORT_PACKET_SIZES = (188, 192, 204)
_START_CODE, _PROGRAM_END = b"\0\0\1", 0xB9
_PACK = _START_CODE + b"\xba"
_TAIL_BYTES, _SECTOR_BYTES = 2**20, 2352
_SYNC = b"G"
_SYNC_BYTES_TO_TRUST = 8


def _program_packet(header: bytes) -> Unit | None:
    if not header.startswith(_START_CODE) or header[3] < _PROGRAM_END:
        return None
    if header.startswith(_PACK):
        is_mpeg2 = header[4] >> 6 == 1
        return plain_unit(14 + header[13] % 8 if is_mpeg2 else 12)
    return plain_unit(4 if header[3] == _PROGRAM_END else 6 + int.from_bytes(header[4:6]))


class ProgramStream(Chain):
    def __init__(self, path: Path):
        super().__init__(path, _program_packet)

    def is_complete(self) -> bool:
        """Follow the last pack. Discs pad it to a sector, and after an end code anything may come."""
        start = max(self.size - _TAIL_BYTES, 0)
        tail = self.read(start, _TAIL_BYTES)
        if _PACK not in tail:
            return False
        self._next = start + tail.rfind(_PACK)
        self._follow(self.size)
        ended = tail[: self._next - start].endswith(_START_CODE + bytes([_PROGRAM_END]))
        return self._promised <= self.size and (ended or self.size - self._next < _SECTOR_BYTES)


class TransportStream(InFile):
    """Each packet of a transport stream has the same size, and opens with a sync byte."""

    _next: int | None = None
    _stride = 188

    def resume(self, position: int) -> None:
        self._next = None

    def _find_sync(self, position: int) -> int | None:
        data = self.read(position, _SYNC_BYTES_TO_TRUST * max(_TRANSPORT_PACKET_SIZES))
        for self._stride in _TRANSPORT_PACKET_SIZES:
            # The packets of Blu-ray and AVCHD have a timestamp before the sync byte.
            offset = 4 if self._stride == 192 else 0
            if set(data[offset :: self._stride]) == set(_SYNC):
                return position + offset
        return None

    def _in_step(self, position: int) -> bool:
        while self._next is not None and self._next < position:
            syncs = self.read(self._next, min(position - self._next, 2**20))[:: self._stride]
            if not syncs or syncs.strip(_SYNC):
                self._next = None
                return False
            self._next += len(syncs) * self._stride
        return True

    def reaches(self, position: int) -> bool:
        in_step = self._in_step(position)
        if self._next is None:
            self._next = self._find_sync(position)
        return in_step

    def is_complete(self) -> bool:
        end = self.size + (4 if self._stride == 192 else 0)
        if not self._in_step(self.size):
            return False
        return self._next is None or (self._next == end and not self._ends_inside_a_payload(end))

    def _ends_inside_a_payload(self, end: int) -> bool:
        """Tell whether a picture or a run of sound states more bytes than have come when the file ends."""
        start = end - min(end, _TAIL_BYTES) // self._stride * self._stride
        tail = self.read(start, end - start)
        owed: dict[int, int] = {}
        for offset in range(0, len(tail) - 187, self._stride):
            packet = tail[offset : offset + 188]
            stream, begins = int.from_bytes(packet[1:3]) & 0x1FFF, packet[1] & 0x40
            payload = packet[5 + packet[4] if packet[3] & 0x20 else 4 :] if packet[3] & 0x10 else b""
            if begins:
                stated = int.from_bytes(payload[4:6]) if payload.startswith(_START_CODE) else 0
                owed[stream] = 6 + stated if stated else 0
            owed[stream] = owed.get(stream, 0) - len(payload)
        return any(count > 0 for count in owed.values())
