"""Whether a file's bytes still form the chain of sized units that its container is made of.

FFmpeg skips a broken stretch, and takes a file that stops halfway for one that ends, without telling its
caller. So the headers of the units are followed here, in step with the packets.
"""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

_HEADER_BYTES = 32

_SEGMENT, _CLUSTER, _BLOCK_GROUP = 0x18538067, 0x1F43B675, 0xA0
_MATROSKA_ELEMENTS = {
    # The header, and the children of a segment.
    *(0x1A45DFA3, 0x114D9B74, 0x1549A966, 0x1654AE6B, 0x1C53BB6B, 0x1941A469, 0x1043A770, 0x1254C367),
    # Padding and checksums, the children of a cluster, and those of a block group.
    *(0xEC, 0xBF, 0xE7, 0x5854, 0xA7, 0xAB, 0xA3, 0xAF),
    *(0xA1, 0xA2, 0x75A1, 0x9B, 0xFA, 0xFB, 0xFD, 0xA4, 0x75A2, 0x8E, 0xC8),
}
_LONGEST_CLUSTER_BYTES = 2**25
_BOX_TYPES = re.compile(rb"ftyp|styp|moov|mdat|moof|mfra|sidx|free|skip|wide|uuid|meta|emsg|prft|pnot")
_SMPTE_KEY = bytes.fromhex("060e2b34")
_MXF_PARTITION = _SMPTE_KEY + bytes.fromhex("020501010d01020101")
_ASF_OBJECTS = (bytes.fromhex("3026b275"), bytes.fromhex("3626b275"))
_TRANSPORT_PACKET_SIZES = (188, 192, 204)
_START_CODE, _PROGRAM_END = b"\0\0\1", 0xB9
_PACK = _START_CODE + b"\xba"
_TAIL_BYTES, _SECTOR_BYTES = 2**20, 2352
_SYNC = b"G"
_SYNC_BYTES_TO_TRUST = 8


class Unit(NamedTuple):
    """A unit's whole length, and how far the next header lies: inside it, if it holds other units."""

    length: int
    step: int


def _unit(length: int) -> Unit:
    return Unit(length, length)


def _matroska_element(header: bytes) -> Unit | None:
    name_bytes = 9 - header[0].bit_length()
    name = int.from_bytes(header[:name_bytes])
    size_bytes = 9 - header[name_bytes].bit_length()
    parent = name in (_SEGMENT, _CLUSTER, _BLOCK_GROUP)
    if size_bytes > 8 or not (parent or name in _MATROSKA_ELEMENTS):
        return None
    own, unknown = name_bytes + size_bytes, 2 ** (7 * size_bytes) - 1
    size = int.from_bytes(header[name_bytes:own]) & unknown
    return Unit(own if size == unknown else own + size, own) if parent else _unit(own + size)


def _mxf_triplet(header: bytes) -> Unit | None:
    if not header.startswith(_SMPTE_KEY):
        return None
    size_bytes = max(header[16] - 0x80, 0)
    return _unit(
        17 + size_bytes + (int.from_bytes(header[17 : 17 + size_bytes]) if size_bytes else header[16])
    )


def box_length(header: bytes) -> int:
    """Return the length of a QuickTime or MP4 box; 0 if it runs to the end of the file."""
    length = int.from_bytes(header[:4])
    return int.from_bytes(header[8:16]) if length == 1 else length


def _riff_chunk(header: bytes) -> Unit | None:
    size = int.from_bytes(header[4:8], "little")
    # A writer that cannot seek back leaves the size open.
    if not header[:4].isalnum() or size == 2**32 - 1:
        return None
    return Unit(8 + size, 12 if header.startswith(b"RIFF") else 8 + size + size % 2)


def _program_packet(header: bytes) -> Unit | None:
    if not header.startswith(_START_CODE) or header[3] < _PROGRAM_END:
        return None
    if header.startswith(_PACK):
        is_mpeg2 = header[4] >> 6 == 1
        return _unit(14 + header[13] % 8 if is_mpeg2 else 12)
    return _unit(4 if header[3] == _PROGRAM_END else 6 + int.from_bytes(header[4:6]))


def _flv_tag(header: bytes) -> Unit | None:
    if header.startswith(b"FLV"):
        return _unit(int.from_bytes(header[5:9]) + 4)
    known = header[0] & 0x1F in (8, 9, 15, 18) and not any(header[8:10])
    return _unit(15 + int.from_bytes(header[1:4])) if known else None


def _asf_object(header: bytes) -> Unit | None:
    length = int.from_bytes(header[16:24], "little")
    return _unit(length) if header.startswith(_ASF_OBJECTS) and length >= 24 else None


class Framing:
    """Knows nothing of a format, and so finds no fault. Positions are those of FFmpeg's packets."""

    def close(self) -> None:
        pass

    def resume(self, position: int) -> None:
        """Go on from a packet, whatever lies before it."""

    def reaches(self, position: int) -> bool:
        """Tell whether the chain is unbroken from the last packet to this one."""
        return True

    def is_complete(self) -> bool:
        """Tell whether the chain goes on from the last packet to a proper end."""
        return True


class _InFile(Framing):
    def __init__(self, path: Path):
        self._file = path.open("rb", buffering=0)

    @property
    def size(self) -> int:
        return os.fstat(self._file.fileno()).st_size

    def read(self, position: int, count: int) -> bytes:
        self._file.seek(position)
        return self._file.read(count)

    def close(self) -> None:
        self._file.close()


class _Chain(_InFile):
    """Follows only the outermost units, to see whether the last is all there."""

    def __init__(self, path: Path, parse: Callable[[bytes], Unit | None]):
        super().__init__(path)
        self._parse = parse
        self._next: int | None = 0
        self._promised = 0

    def _follow(self, position: int) -> bool:
        while self._next is not None and self._next < position:
            unit = self._parse(self.read(self._next, _HEADER_BYTES).ljust(_HEADER_BYTES, b"\0"))
            if unit is None:
                return False
            self._promised = max(self._promised, self._next + unit.length)
            self._next += unit.step
        return True

    def is_complete(self) -> bool:
        # Cameras and phones append data of their own to a finished file.
        self._follow(self.size)
        return self._promised <= min(self.size, self._next or 0)


class _Boxes(_Chain):
    def __init__(self, path: Path):
        super().__init__(path, self._box)
        self._fragmented = False

    def _box(self, header: bytes) -> Unit | None:
        self._fragmented |= header[4:8] == b"moof"
        length = box_length(header) or self.size - (self._next or 0)
        # Any name will do for a box that fits, but only a known one shows that the file is cut.
        fits = header[4:8].isalnum() and (self._next or 0) + length <= self.size
        return _unit(length) if length >= 8 and (fits or _BOX_TYPES.match(header, 4)) else None

    def is_complete(self) -> bool:
        """With fragments, no index tells how many should follow a broken one."""
        return (self._follow(self.size) or not self._fragmented) and self._promised <= self.size


class _Program(_Chain):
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


class _PacketChain(_Chain):
    """Follows every unit, in a format where each packet is one."""

    def resume(self, position: int) -> None:
        self._next = position

    def reaches(self, position: int) -> bool:
        unbroken = self._follow(position)
        if not unbroken:
            self.resume(position)
        return unbroken

    def is_complete(self) -> bool:
        return self._follow(self.size) and self._promised <= self.size


class _Mxf(_PacketChain):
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
        self._next = position if self.read(position, 4) == _SMPTE_KEY else None

    def is_complete(self) -> bool:
        if self._next is None:
            self._next = self.read(0, 2**16).find(_MXF_PARTITION)
        self._follow(self.size)
        return self._has_footer and self._promised <= self.size


class _Matroska(_PacketChain):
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


class _Transport(_InFile):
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


def _palette_bytes(flags: bytes) -> int:
    return 6 << (flags[0] % 8) if flags and flags[0] & 0x80 else 0


class _Gif(_InFile):
    def is_complete(self) -> bool:
        """Follow the extensions and pictures, each a run of sized blocks, to the trailer."""
        position = 13 + _palette_bytes(self.read(10, 1))
        while (opening := self.read(position, 10))[:1] in (b"!", b","):
            position += 2 if opening.startswith(b"!") else 11 + _palette_bytes(opening[9:])
            while size := int.from_bytes(self.read(position, 1)):
                position += 1 + size
            position += 1
        return opening.startswith(b";")


_FRAMINGS: dict[str, Callable[[Path], Framing]] = {
    "matroska": _Matroska,
    "mxf": _Mxf,
    "mpegts": _Transport,
    "gif": _Gif,
    "mov": _Boxes,
    "mpeg": _Program,
    "avi": lambda path: _Chain(path, _riff_chunk),
    "asf": lambda path: _Chain(path, _asf_object),
    "flv": lambda path: _PacketChain(path, _flv_tag),
}


def framing_of(path: Path | None, format_name: str) -> Framing:
    return _FRAMINGS[format_name](path) if path and format_name in _FRAMINGS else Framing()
