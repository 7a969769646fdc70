"""From files, folders and patterns to videos, each with a folder of its own for its outputs."""

import glob
import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from otio_shots.batch.folders import has_video_suffix, is_hidden, videos_in
from otio_shots.media.numbering import first_images, is_numbered_image

_WILDCARD = re.compile(r"[*?[]")


class Found(NamedTuple):
    """`root` is the folder that was searched, and None for a file that was named."""

    video: Path
    root: Path | None


def _absolute(path: Path) -> Path:
    # Unlike `resolve`, this keeps links, so outputs mirror the folders that the user sees.
    return Path(os.path.abspath(path))  # noqa: PTH100


def _matches(
    pattern: Path, complain: Callable[[str], None], wanted: Callable[[str], bool]
) -> Iterator[Found]:
    fixed = takewhile(
        lambda folder: os.path.isdir(folder) or not _WILDCARD.search(folder.name),  # noqa: PTH112
        reversed(pattern.parents),
    )
    *_, root = fixed
    names_suffix = pattern.suffix and not _WILDCARD.search(pattern.suffix)
    # `Path.glob` would follow a pattern into hidden folders.
    for name in sorted(glob.glob(str(pattern.relative_to(root)), root_dir=root, recursive=True)):  # noqa: PTH207
        match = root / name
        if any(map(is_hidden, Path(name).parts)):
            continue
        if match.is_dir():
            yield from (Found(match / inner, root) for inner in videos_in(match, complain, wanted))
        elif names_suffix or wanted(match.name):
            yield Found(match, root)


def _expand(name: Path, complain: Callable[[str], None], wanted: Callable[[str], bool]) -> list[Found]:
    # These two answer False where the methods of `Path` raise, as for a name that is too long.
    is_folder, exists = os.path.isdir(name), os.path.lexists(name)  # noqa: PTH112
    if is_folder:
        found = [Found(name / inner, name) for inner in videos_in(name, complain, wanted)]
    elif not exists and _WILDCARD.search(str(name)):
        found = list(_matches(name, complain, wanted))
    else:
        return [Found(name, None)]
    if not found:
        complain(f"{name}: {'holds no video' if is_folder else 'no such file, and no video matches it'}")
    return found


def find_videos(names: Sequence[Path], complain: Callable[[str], None], *, images: bool) -> list[Found]:
    """Return each video once, and each image sequence as its first image.

    A name that exists is never a pattern. Searches take numbered images only with `images`.
    """

    def wanted(name: str) -> bool:
        return has_video_suffix(name) or (images and is_numbered_image(name))

    roots: dict[Path, Path | None] = {}
    for name in names:
        for video, root in _expand(name, complain, wanted):
            roots.setdefault(video, root)
    # A pattern may match only the later images of a sequence.
    folder_roots = {video.parent: root for video, root in roots.items()}
    videos: dict[Path, Found] = {}
    for video in first_images(roots):
        videos.setdefault(_absolute(video), Found(video, roots.get(video, folder_roots[video.parent])))
    return list(videos.values())


def _mirrored(videos: Sequence[Found], folder: Path) -> dict[Path, Path]:
    roots = [_absolute(found.root or found.video.parent).parts for found in videos]
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*roots, strict=False))))
    mirrored = {}
    for video, _ in videos:
        anchor, *parts = _absolute(video).parent.parts
        # Videos on several Windows drives share nothing, and get a folder for each drive.
        mirrored[video] = folder.joinpath(*[re.sub(r"\W+", "", anchor), *parts][shared:])
    return mirrored


def output_folders(videos: Sequence[Found], folder: Path | None) -> dict[Path, Path]:
    """Return where each video's outputs go.

    Named files go straight into `folder`, and searched folders are mirrored in it. If two videos would
    then share an output, all are mirrored from the deepest folder that holds them all.
    """
    if folder is None:
        return {video: video.parent for video, _ in videos}
    folders = {video: folder for video, _ in videos} | _mirrored([f for f in videos if f.root], folder)
    # The outputs may be bound for a disk that ignores case.
    distinct = {str(place / video.name).casefold() for video, place in folders.items()}
    return folders if len(distinct) == len(folders) else _mirrored(videos, folder)
