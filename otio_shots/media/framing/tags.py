"""The chunks of AVI and the tags of FLV, which need no more than their headers read."""

from otio_shots.media.framing.chain import Unit, plain_unit


def riff_chunk(header: bytes) -> Unit | None:
    size = int.from_bytes(header[4:8], "little")
    # A writer that cannot seek back leaves the size open.
    if not header[:4].isalnum() or size == 2**32 - 1:
        return None
    return Unit(8 + size, 12 if header.startswith(b"RIFF") else 8 + size + size % 2)


def flv_tag(header: bytes) -> Unit | None:
    if header.startswith(b"FLV"):
        return plain_unit(int.from_bytes(header[5:9]) + 4)
    known = header[0] & 0x1F in (8, 9, 15, 18) and not any(header[8:10])
    return plain_unit(15 + int.from_bytes(header[1:4])) if known else None
