"""A programme as the proposer sees it: measures and targets, one row for each tick."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otio_shots.features.change import measure_ticks
from otio_shots.features.ticks import Ticker
from otio_shots.features.window import Window
from otio_shots.shots.finder import FILE_BLOCK
from otio_shots.shots.proposer import KINDS
from otio_shots.values import Thumbnail
from training.programmes import Programme

UNKNOWN = -1


class Example(NamedTuple):
    """The columns of `targets` are a cut, inside a transition, its kind and its length, or `UNKNOWN`."""

    measures: NDArray[np.float16]
    targets: NDArray[np.int8]


def filling_window(programme: Programme) -> Iterator[Window]:
    """Yield one window again and again, a block fuller each time."""
    ticker = Ticker(programme.rate)
    ticks = [tick for item in enumerate(programme.clip) for tick in ticker.push(Thumbnail(*item))]
    ticks += ticker.finish(len(programme.clip))
    window = Window(ticker.rate)
    for start in range(0, len(ticks), FILE_BLOCK):
        window.extend(ticks[start : start + FILE_BLOCK])
        yield window


def _targets(programme: Programme, frames: NDArray[np.intp], black: NDArray[np.bool_]) -> NDArray[np.int8]:
    targets = np.zeros((len(frames), 4), np.int8)
    targets[:, 2:] = UNKNOWN
    cut, inside, kind, length = targets.T
    for span in sorted(programme.spans, key=lambda span: span.kind == "cut"):
        start, end = np.searchsorted(frames, span[1:])
        if span.kind == "ignored":
            targets[max(start - 1, 0) : end + 1] = UNKNOWN
        elif start == end or span.kind == "cut":
            cut[start : start + 1] = start > 0
        else:
            margin = 1 + (end - start) // 12
            inside[max(start - margin, 0) : end + margin] = UNKNOWN
            inside[start:end] = 1
            length[start:end] = min(end - start, 100)
            kind[start:end] = KINDS.index(span.kind)
            if span.kind == "fade" or end - start < 3:
                cut[start : end + 1] = UNKNOWN
    # Held black is found by rule.
    inside[black] = UNKNOWN
    return targets


def to_example(programme: Programme) -> Example:
    measures, frames, black = [], [], []
    done = 0
    for window in filling_window(programme):
        measures.append(measure_ticks(window, done, len(window)).astype(np.float16))
        frames.append(window.frames.between(done, len(window)))
        black.append(window.held_black(done, len(window)))
        done = len(window)
    return Example(np.vstack(measures), _targets(programme, np.concatenate(frames), np.concatenate(black)))
