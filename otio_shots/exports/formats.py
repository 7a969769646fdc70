"""The formats, by name and suffix. Nothing here imports a writer, so `--help` may use it."""

import os
import zlib
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path

from otio_shots.errors import OptionError, OutputError

# A format's name is its suffix without the first dot. The value is the module that renders it.
FORMATS = {
    "otio": ".otio_json",
    "edl": ".edl",
    "markers.edl": ".marker_edl",
    "xml": ".xmeml",
    "fcpxml": ".fcpxml",
    "mlt": ".mlt",
    "aaf": ".aaf",
    "csv": ".shots_csv",
    "json": ".shots_json",
    "ffmeta": ".ffmeta",
    "vtt": ".webvtt",
    "html": "otio_shots.review.page",
}
_LONGEST_NAME_BYTES = 255


def format_of(path: Path) -> str:
    """Return the name of the format that a file's suffix asks for."""
    matching = [name for name in FORMATS if path.name.lower().endswith(f".{name}")]
    if not matching:
        raise OptionError(f"{path}: the suffix must be one of {' '.join(f'.{name}' for name in FORMATS)}")
    return max(matching, key=len)


def check_installed(name: str, path: Path) -> None:
    if name == "aaf" and not find_spec("aaf2"):
        raise OutputError(f"{path}: AAF needs the aaf extra; install it with: pip install otio-aaf-adapter")


def parse_formats(text: str) -> tuple[str, ...]:
    """Return the names in a list such as `otio,edl`, each once."""
    names = dict.fromkeys(name.strip().lstrip(".").lower() for name in text.split(","))
    for name in names:
        if name not in FORMATS:
            raise OptionError(f"{name!r} is not a format; choose from {', '.join(FORMATS)}")
    return tuple(names)


def _output_name(video: Path, format_name: str) -> str:
    """A name too long to take the suffix is cut short, and a hash keeps it apart from others like it."""
    whole = os.fsencode(video.name)
    room = _LONGEST_NAME_BYTES - len(f".{format_name}") - len(".part999") * format_name.endswith("edl")
    if len(whole) <= room:
        return f"{video.name}.{format_name}"
    mark = f"~{zlib.crc32(whole):08x}"
    return f"{whole[: room - len(mark)].decode(errors='ignore')}{mark}.{format_name}"


def default_outputs(video: Path, formats: Iterable[str] = (), folder: Path | None = None) -> tuple[Path, ...]:
    """Return `clip.mov.otio` and the like, in `folder` or beside the video. No formats means OTIO."""
    return tuple((folder or video.parent) / _output_name(video, name) for name in tuple(formats) or ("otio",))


def part_path(path: Path, number: int) -> Path:
    """Return `clip.edl` for the first part of a file, then `clip.part2.edl` and so on."""
    suffix = ".markers.edl" if path.name.lower().endswith(".markers.edl") else path.suffix
    stem = len(path.name) - len(suffix)
    return path if number == 1 else path.with_name(f"{path.name[:stem]}.part{number}{path.name[stem:]}")
