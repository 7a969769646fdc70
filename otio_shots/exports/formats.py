"""The formats, by name and suffix. Nothing here imports a writer, so `--help` may use it."""

from collections.abc import Iterable
from pathlib import Path

from otio_shots.errors import OptionError

# A format's name is its suffix without the first dot. The value is its module in `writers`.
FORMATS = {
    "otio": "otio_json",
    "json": "shots_json",
}


def format_of(path: Path) -> str:
    """Return the name of the format that a file's suffix asks for."""
    matching = [name for name in FORMATS if path.name.lower().endswith(f".{name}")]
    if not matching:
        raise OptionError(f"{path}: the suffix must be one of {' '.join(f'.{name}' for name in FORMATS)}")
    return max(matching, key=len)


def parse_formats(text: str) -> tuple[str, ...]:
    """Return the names in a list such as `otio,edl`, each once."""
    names = dict.fromkeys(name.strip().lstrip(".").lower() for name in text.split(","))
    for name in names:
        if name not in FORMATS:
            raise OptionError(f"{name!r} is not a format; choose from {', '.join(FORMATS)}")
    return tuple(names)


def default_outputs(video: Path, formats: Iterable[str] = (), folder: Path | None = None) -> tuple[Path, ...]:
    """Return `clip.mov.otio` and the like, in `folder` or beside the video. No formats means OTIO."""
    return tuple((folder or video.parent) / f"{video.name}.{name}" for name in tuple(formats) or ("otio",))


def part_path(path: Path, number: int) -> Path:
    """Return `clip.edl` for the first part of a file, then `clip.part2.edl` and so on."""
    stem = len(path.name) - len(format_of(path)) - 1
    return path if number == 1 else path.with_name(f"{path.name[:stem]}.part{number}{path.name[stem:]}")
