"""Which packets of H.264, HEVC and MPEG-2 hold a picture that no other is built on."""

import re
from collections.abc import Callable

from av.video.codeccontext import VideoCodecContext

CODECS = ("h264", "hevc", "mpeg2video")
_VIDEO_PARAMETER_SET = re.compile(rb"\x40\x01.(.)\xff\xff", re.DOTALL)


def _units(data: bytes, length_size: int | None) -> list[bytes]:
    if length_size is None:
        return [unit.rstrip(b"\0") for unit in data.split(b"\0\0\1")[1:]]
    units, at = [], 0
    while at < len(data):
        start = at + length_size
        at = start + int.from_bytes(data[at:start])
        units.append(data[start:at] if at <= len(data) else b"")
    return units


def _unit_headers(codec: VideoCodecContext) -> tuple[tuple[bytes, ...], tuple[bytes, ...]]:
    """How slices that are no reference begin; then messages, delimiters and filler. Table 7-1 of each."""
    if codec.name == "h264":
        return (b"\x01",), (b"\x06", b"\x09", b"\x0c")
    # In HEVC a higher temporal layer may be built on any picture of a lower one.
    found = _VIDEO_PARAMETER_SET.search(codec.extradata or b"")
    top_layer = (found[1][0] >> 1 & 7) + 1 if found else 0
    slices = tuple(bytes([2 * kind, top_layer]) for kind in (0, 2, 4))
    return slices, tuple(bytes([2 * kind]) for kind in (35, 38, 39, 40))


def _is_mpeg2_b_picture(data: bytes) -> bool:
    """ITU-T H.262, section 6.2.3. Zeros may pad the end of a picture; elsewhere they mark a hole."""
    opening, coding_type = data.startswith(b"\0\0\1\0"), int.from_bytes(data[5:6]) >> 3 & 7
    return opening and coding_type == 3 and bytes(16) not in data.rstrip(b"\0")


def disposable_test(codec: VideoCodecContext) -> Callable[[bytes], bool]:
    if codec.name == "mpeg2video":
        return _is_mpeg2_b_picture
    slices, harmless = _unit_headers(codec)
    # MP4 and Matroska give each unit a length, whose size is in their header; others use start codes.
    header, place = codec.extradata or b"", 4 if codec.name == "h264" else 21
    length_size = (header[place] & 3) + 1 if len(header) > place and header[0] == 1 else None

    def is_disposable(data: bytes) -> bool:
        units = [unit for unit in _units(data, length_size) if not unit.startswith(harmless)]
        # No unit may hold three zeros in a row, so these mark a hole, which the decoder must report.
        return bool(units) and all(unit.startswith(slices) and b"\0\0\0" not in unit for unit in units)

    return is_disposable
