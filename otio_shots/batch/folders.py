"""Which files of a folder are videos that someone meant to put there."""

import json
import os
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path

# Thumbnails, recycle bins and snapshots of file servers hold copies with real suffixes.
_SYSTEM_FOLDERS = {
    *("@eadir", "@recycle", "@recently-snapshot", "#recycle", "#snapshot", "~snapshot"),
    *("$recycle.bin", "system volume information", "__macosx", "lost+found"),
}


@cache
def _video_suffixes() -> tuple[str, ...]:
    manifest = json.loads(files("otio_shots.adapter").joinpath("plugin_manifest.json").read_bytes())
    adapter = next(adapter for adapter in manifest["adapters"] if adapter["name"] == "otio_shots")
    return tuple(f".{suffix}" for suffix in adapter["suffixes"])


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in _SYSTEM_FOLDERS


def has_video_suffix(name: str) -> bool:
    return name.lower().endswith(_video_suffixes())


def walk(folder: Path, unreadable: Callable[[str], None]) -> Iterator[tuple[Path, list[str]]]:
    """Yield each folder that is not hidden, with its files. Links to folders are not followed."""

    def report(error: OSError) -> None:
        unreadable(f"{error.filename}: cannot be listed: {(error.strerror or '').lower()}")

    for parent, folders, names in os.walk(folder, onerror=report):
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        yield Path(parent), names


def videos_in(
    folder: Path, unreadable: Callable[[str], None], wanted: Callable[[str], bool] = has_video_suffix
) -> Iterator[str]:
    """Yield the videos at any depth, in order, as relative names with forward slashes.

    Names are text because a watcher lists tens of thousands every few seconds, and a `Path` for each would
    double the cost.
    """
    for parent, names in walk(folder, unreadable):
        prefix = "".join(f"{part}/" for part in parent.relative_to(folder).parts)
        yield from (prefix + name for name in sorted(filter(wanted, names)) if not is_hidden(name))
