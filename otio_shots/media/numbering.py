"""Which files make up a numbered image sequence. This goes by names alone, and opens no image."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from math import gcd
from pathlib import Path
from typing import NamedTuple

from otio_shots.values import Damage, Numbering

_SUFFIX = r"\.(?:png|tiff?|dpx|exr|jpe?g|j2[ck]|jp2|tga|bmp|sgi)"
_FLAGS = re.ASCII | re.IGNORECASE | re.DOTALL
_NUMBERED = re.compile(rf"(.*?)(\d{{1,18}})(\D*{_SUFFIX})", _FLAGS)
_PATTERN = re.compile(rf"(.*?)(#+|%\d{{0,2}}d)(\D*{_SUFFIX})", _FLAGS)

# The digits of each file, by the text before and after them.
type _Listing = dict[tuple[str, str], list[str]]


class Images(NamedTuple):
    """A sequence on disk. `frames` are those at which a file begins."""

    folder: Path
    numbering: Numbering
    frames: list[int]

    @property
    def length(self) -> int:
        return self.frames[-1] + self.numbering.step

    def path(self, frame: int) -> Path:
        return self.folder / self.numbering.name(frame)

    def missing(self) -> Iterator[Damage]:
        name, step = self.numbering.name, self.numbering.step
        for before, after in pairwise(self.frames):
            if after - before == 2 * step:
                yield Damage(before + step, after, f"{name(before + step)} is missing")
            elif after - before > step:
                yield Damage(before + step, after, f"{name(before + step)} to {name(after - 1)} are missing")


def is_numbered_image(name: str) -> bool:
    return bool(_NUMBERED.fullmatch(name))


def _list(folder: Path) -> _Listing:
    listing = defaultdict(list)
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if (parts := _NUMBERED.fullmatch(entry.name)) and entry.is_file():
                    listing[parts[1], parts[3]].append(parts[2])
    except OSError:
        return {}
    return listing


def _sequence(folder: Path, prefix: str, suffix: str, group: list[str], width: int) -> Images:
    """Return the sequence in which a number may have `width` digits."""
    padded = [len(digits) for digits in group if digits.startswith("0") and len(digits) <= width]
    padding = max(padded, default=min(map(len, group)))
    numbers = sorted(int(digits) for digits in group if digits == f"{int(digits):0{padding}d}")
    frames = [number - numbers[0] for number in numbers]
    step = gcd(*frames) if len(frames) > 2 else 1
    return Images(folder, Numbering(prefix, suffix, numbers[0], padding, step), frames)


def find_images(path: Path, listed: Callable[[Path], _Listing] = _list) -> Images | None:
    """Return the sequence of an image, or of a pattern such as `a.####.exr` that is no file's name."""
    exists = os.path.lexists(path)
    parts = (_NUMBERED if exists else _PATTERN).fullmatch(path.name)
    if not parts or not (group := listed(path.parent).get((parts[1], parts[3]))):
        return None
    if exists and parts[2] not in group:
        return None
    width = int(parts[2][1:-1] or 1) if parts[2].startswith("%") else len(parts[2])
    if not any(digits == f"{int(digits):0{width}d}" for digits in group):
        return None
    return _sequence(path.parent, parts[1], parts[3], group, width)


def first_images(paths: Iterable[Path]) -> list[Path]:
    """Replace the images of each sequence with its first, once. Other paths stay, in their order."""
    listed = cache(_list)
    first_of: dict[Path, Path] = {}
    found = []
    for path in paths:
        if path not in first_of and (images := find_images(path, listed)):
            first_of |= dict.fromkeys([path, *map(images.path, images.frames)], images.path(0))
        found.append(first_of.get(path, path))
    return list(dict.fromkeys(found))
