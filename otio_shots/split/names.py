"""File names from a template. Names in a timeline are people's text, and never leave the output folder."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import PurePosixPath
from string import Formatter

from otio_shots.errors import OptionError
from otio_shots.split.pieces import Piece
from otio_shots.timecode import format_timecode
from otio_shots.timeline.locations import as_text, pure_path

# What Windows forbids is avoided everywhere, since clips travel.
_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]')
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_LONGEST_VALUE_BYTES, _LONGEST_NAME_BYTES = 120, 250


@dataclass(frozen=True)
class _Count:
    """Padded with zeros unless the template says otherwise, so that names sort in order."""

    value: int | None
    digits: int = 3

    def __format__(self, spec: str) -> str:
        return "none" if self.value is None else format(self.value, spec or f"0{self.digits}d")


def _safe(text: str) -> str:
    shortened = as_text(text).encode()[:_LONGEST_VALUE_BYTES].decode(errors="ignore")
    return _FORBIDDEN.sub("_", shortened).strip(". ") or "_"


def _fields(piece: Piece, unit: str, digits: int) -> dict[str, object]:
    media = piece.media
    timecode = format_timecode(media.start_timecode + piece.start, media.rate, media.drop_frame)
    return {
        "source": _safe(pure_path(media.path).stem),
        "unit": unit,
        "number": _Count(piece.shot if unit == "shot" else piece.sequence, digits),
        "name": _safe(piece.name),
        "shot": _Count(piece.shot, digits),
        "sequence": _Count(piece.sequence),
        "sequence_name": _safe(piece.sequence_name),
        "setup": _Count(piece.setup),
        "start": piece.start,
        "end": piece.end,
        "timecode": re.sub("[:;]", ".", timecode),
    }


def _filled(template: str, fields: dict[str, object]) -> PurePosixPath:
    for _, field, spec, _ in Formatter().parse(template):
        if field is not None and field not in fields:
            raise ValueError(f"{{{field}}} is not a field; the fields are {', '.join(fields)}")
        if re.search(r"\d{4}|\{", spec or ""):
            raise ValueError(f"{spec!r} is not a format such as 04d")
    parts = template.replace("\\", "/").format_map(fields).split("/")
    if any(not part.strip(". ") or _FORBIDDEN.search(part) for part in parts):
        raise ValueError('it must name a file within the output folder, with none of < > : " | ? *')
    if any(len(part.encode(errors="replace")) > _LONGEST_NAME_BYTES for part in parts):
        raise ValueError("it makes a name that is too long")
    return PurePosixPath(*(f"_{part}" if _DEVICES.match(part) else part for part in parts))


def names_for(pieces: list[Piece], template: str, unit: str) -> list[PurePosixPath]:
    """Return each piece's path within the output folder, without a suffix."""
    digits = max(len(str(max(piece.shot for piece in pieces))), 3)
    try:
        names = [_filled(template, _fields(piece, unit, digits)) for piece in pieces]
    except ValueError as error:
        raise OptionError(f"the name cannot be {template!r}: {error}") from None
    seen = set()
    for name in names:
        # The usual disks of macOS and Windows tell neither case nor composed accents apart.
        if (folded := unicodedata.normalize("NFC", str(name)).casefold()) in seen:
            raise OptionError(f"the name {template!r} gives {str(name)!r} twice; add {{number}} to it")
        seen.add(folded)
    return names
