"""The timecode of the first frame, from wherever the camera put it."""

import struct
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import BinaryIO, NamedTuple

from av.container import InputContainer
from av.stream import Disposition

from otio_shots.media.container import format_of, local_path
from otio_shots.media.framing.boxes import box_length
from otio_shots.timecode import allows_drop_frame, frames_in_a_day, nominal_rate, parse_timecode

_WAY_TO_SAMPLE_DESCRIPTIONS = (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd")
# The first entry of that box: its type, and for `tmcd` its flags, time scale and frame duration.
_ENTRY_TYPE = slice(12, 16)
_TMCD_FIELDS = struct.Struct(">28xIII")
_DROP_FRAME_FLAG, _COUNTER_FLAG = 1, 8


class StartTimecode(NamedTuple):
    frames: int = 0
    drop_frame: bool = False
    source: str | None = None


def _boxes(file: BinaryIO, start: int, end: int, way: tuple[bytes, ...]) -> Iterator[int]:
    """Yield where the contents begin of each box at the end of that way."""
    while start + 8 <= end:
        file.seek(start)
        header = file.read(16)
        length = box_length(header) or end - start
        if header[4:8] == way[0]:
            contents = start + (16 if int.from_bytes(header[:4]) == 1 else 8)
            yield from _boxes(file, contents, min(start + length, end), way[1:]) if way[1:] else [contents]
            if way[0] != b"trak":
                return
        start += max(length, 8)


def _from_tmcd(description: bytes, sample: bytes, rate: Fraction) -> StartTimecode | None:
    """Such a track may count at half the video's rate, or have flags for which FFmpeg gives no tag."""
    flags, scale, duration = _TMCD_FIELDS.unpack(description)
    if flags & _COUNTER_FLAG or not scale or not duration or len(sample) < 4:
        return None
    track_rate = Fraction(scale, duration)
    frames = int.from_bytes(sample, signed=True) * nominal_rate(rate) // nominal_rate(track_rate)
    drop_frame = bool(flags & _DROP_FRAME_FLAG) and allows_drop_frame(rate)
    return StartTimecode(frames % frames_in_a_day(rate, drop_frame), drop_frame, "tmcd track")


def _parsed(place: str, text: str, rate: Fraction) -> StartTimecode | None:
    try:
        return StartTimecode(*parse_timecode(text, rate), place)
    except ValueError:
        return None


def _from_tracks(container: InputContainer, rate: Fraction) -> StartTimecode | None:
    path, from_sony = local_path(container), None
    if not path or format_of(container) != "mov" or not container.streams.data:
        return None
    with path.open("rb") as file:
        descriptions = _boxes(file, 0, path.stat().st_size, _WAY_TO_SAMPLE_DESCRIPTIONS)
        # Cover art is a stream, but no track.
        tracks = (stream for stream in container.streams if not stream.disposition & Disposition.attached_pic)
        for position, track in zip(descriptions, tracks, strict=False):
            file.seek(position)
            description = file.read(_TMCD_FIELDS.size).ljust(_TMCD_FIELDS.size)
            if description[_ENTRY_TYPE] == b"rtmd":
                from_sony = _parsed("rtmd track", track.metadata.get("timecode", ""), rate)
            elif description[_ENTRY_TYPE] == b"tmcd" and track.index_entries:
                file.seek(min(max(track.index_entries[0].pos, 0), path.stat().st_size))
                if found := _from_tmcd(description, file.read(4), rate):
                    return found
    return from_sony


def place_in_gop(packet: bytes) -> int:
    """Return how many MPEG-2 frames are shown before this keyframe, and so between it and its GOP's timecode.

    Where a capture begins, they cannot be decoded.
    """
    picture_header = packet.partition(b"\0\0\1\0")[2]
    return int.from_bytes(picture_header[:2]) >> 6


def start_timecode(
    container: InputContainer, tagged: Iterable[tuple[str, str]], rate: Fraction
) -> StartTimecode:
    """Return that of a timecode track, or else the first that is valid of the `tagged` places and labels."""
    labels = filter(None, (_parsed(place, text, rate) for place, text in tagged))
    return _from_tracks(container, rate) or next(labels, StartTimecode())
