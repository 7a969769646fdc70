"""The folds, and the programmes that each contributes."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from training.footage import Video
from training.programmes import Editor, Programme, as_labelled

FOLDS = 5


def split_into_folds(videos: list[Video]) -> list[list[Video]]:
    """Deal the videos out by their number of transitions, so that the folds are about equally hard."""
    ranked = sorted(videos, key=lambda video: (-len(video.transitions), video.name))
    order = [*range(FOLDS), *reversed(range(FOLDS))]
    return [[v for rank, v in enumerate(ranked) if order[rank % len(order)] == fold] for fold in range(FOLDS)]


def fold_weights(folder: Path, fold: int) -> Path:
    return folder / f"fold-{fold}.npz"


def unseen_weights(folds: list[list[Video]], folder: Path) -> dict[Video, Path]:
    """Return for each video the weights, in a folder of `cross-validate`, that did not learn from it."""
    return {video: fold_weights(folder, fold) for fold, videos in enumerate(folds) for video in videos}


def from_programmes[T](
    convert: Callable[[Programme], T], videos: list[Video], programmes: int, seed: list[int]
) -> dict[str, list[T]]:
    """Convert the videos, and programmes cut from them alone, so that any fold can be left out."""
    editor = Editor(videos, np.random.default_rng(seed))
    return {
        "labelled": [convert(as_labelled(video)) for video in videos],
        "excerpts": [convert(editor.excerpt()) for _ in range(programmes // 3)],
        "synthetic": [convert(editor.programme()) for _ in range(programmes)],
    }
