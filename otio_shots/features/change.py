"""Cheap measures of change, for a whole block of ticks at once. None looks ahead."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from otio_shots.features.cgsift import balanced, colour_half
from otio_shots.features.lattice import quantise
from otio_shots.features.motion import Match, Texture, shrink
from otio_shots.features.picture import grey, halve
from otio_shots.features.window import Window
from otio_shots.values import Floats, Pixels

HISTORY = 16
_LAGS = (1, 2, 4, 8, 16)


def _log(values: Floats, floor: float) -> Floats:
    return np.log(np.maximum(values, 0) + np.float32(floor))


def _quantiles(blocks: Floats) -> Floats:
    ranks = np.rint(np.array([0.08, 0.3, 0.55, 0.8, 1]) * (len(blocks) - 1)).astype(np.intp)
    return np.asarray(np.sort(blocks, axis=0)[ranks])


def _dot(one: Floats, other: Floats) -> Floats:
    return np.asarray(np.einsum("tp,tp->t", one, other))


def _unit(vectors: Floats, floor: float) -> Floats:
    """Scale rows to length 1, after adding a small part in which flat pictures agree."""
    extended = np.hstack([vectors, np.full((len(vectors), 1), floor * vectors.shape[1] ** 0.5, np.float32)])
    return np.asarray(extended / np.sqrt(_dot(extended, extended))[:, None])


def _histograms(colours: Pixels) -> Floats:
    """Return the shares of 125 colours in each quarter of the picture: (time, 4, 125)."""
    time, height, width, _ = colours.shape
    levels = colours // 52
    bins = levels[..., 0] * 25 + levels[..., 1] * 5 + levels[..., 2]
    quarter = (np.arange(height) * 2 // height)[:, None] * 2 + np.arange(width) * 2 // width
    places = bins + 125 * quarter + 500 * np.arange(time)[:, None, None]
    counts = np.bincount(places.ravel(), minlength=500 * time).reshape(time, 4, 125)
    return np.asarray(counts.astype(np.float32) / np.float32(height * width))


def _colour_measures(colours: Pixels, plane: Floats) -> Iterator[Floats]:
    time = len(colours)
    quarters = _histograms(colours)
    centred = plane - plane.mean(1, keepdims=True)
    contrast = np.sqrt(_dot(centred, centred) / plane.shape[1])
    cells = halve(colours).reshape(time, -1, 3).astype(np.float32)
    chroma = (cells[..., ::2] - cells[..., 1:2]).reshape(time, -1)
    directions = [
        _unit(centred, 1),
        _unit(chroma, 2),
        np.sqrt(quarters.sum(1)),
        np.sqrt(quarters).reshape(time, -1),
    ]
    descriptor = balanced(colour_half(quantise(colours)))
    for lag in _LAGS:
        now, before = slice(HISTORY, time), slice(HISTORY - lag, time - lag)
        yield from (_log(1 - _dot(vectors[now], vectors[before]), 0.002) for vectors in directions)
        yield _log(np.abs(descriptor[now] - descriptor[before]).mean(1), 0.002)
        yield _log(np.abs(chroma[now] - chroma[before]).mean(1), 0.3)
        change = np.abs(plane[now] - plane[before])
        scale = contrast[now] + contrast[before] + 4
        yield _log(change.mean(1), 0.2)
        yield _log(change.mean(1) / scale, 0.003)
        yield from (
            np.sqrt((change > share * scale[:, None]).mean(1, dtype=np.float32)) for share in (0.04, 0.25)
        )
    for level in (plane.mean(1), contrast, plane.max(1), 255 - plane.min(1), np.abs(chroma).mean(1)):
        yield from _level_measures(_log(level, 1))


def _level_measures(level: Floats) -> Iterator[Floats]:
    yield level[HISTORY:]
    yield from (np.arcsinh(30 * (level[HISTORY:] - level[HISTORY - lag : -lag]) / lag**0.5) for lag in (1, 4))


def _path_measures(vectors: Floats) -> Iterator[Floats]:
    """Pixels move steadily one way through a dissolve, and change once each in a wipe."""
    for lag in _LAGS[:-1]:
        steps = vectors[HISTORY - lag :] - vectors[HISTORY - 2 * lag : -lag]
        sizes = np.abs(steps)
        lengths = np.sqrt(_dot(steps, steps) + 0.02 * vectors.shape[1])
        scale = lengths[lag:] * lengths[:-lag]
        yield _dot(steps[lag:], steps[:-lag]) / scale
        yield _dot(sizes[lag:], sizes[:-lag]) / scale


def _match_measures(match: Match) -> Iterator[Floats]:
    costs, energy = match
    total = energy.sum(0) + 0.05 * len(energy)
    unmoved, best = costs[len(costs) // 2], costs.min(0)
    yield _log(unmoved.sum(0) / total, 0.03)
    if len(costs) > 1:
        yield _log(best.sum(0) / total, 0.03)
        yield _log(costs.sum(1).min(0) / total, 0.03)
    if len(best) > 5:
        yield from _quantiles(best / (energy + 0.15))


def _onset_measures(match: Match) -> Iterator[Floats]:
    """A jump cut breaks the motion of each block, and raises its cost above its own recent past."""
    costs, energy = match
    best = costs.min(0)
    held_course = np.take_along_axis(costs[..., 1:], costs[..., :-1].argmin(0)[None], 0)[0]
    yield _log((held_course - best[:, 1:]).sum(0) / (energy[:, 1:].sum(0) + 1), 0.01)
    for cost in (best, costs[len(costs) // 2]):
        yield from _quantiles(np.diff(_log(cost, 0.08), axis=1))


def _structure_measures(
    texture: Texture, moving_lags: tuple[int, ...], still_lags: tuple[int, ...]
) -> Iterator[Floats]:
    yield from _level_measures(_log(texture.strength, 0.1))
    yield texture.energy[:, HISTORY:].mean(0)
    latest = texture.match(1, HISTORY - 1)
    yield from (measure[1:] for measure in _match_measures(latest))
    if len(latest.energy) > 5:
        yield from _onset_measures(latest)
    for lag in moving_lags + still_lags:
        yield from _match_measures(texture.match(lag, HISTORY, still=lag in still_lags))


def _by_time(planes: Floats) -> Floats:
    return np.ascontiguousarray(planes.reshape(-1, planes.shape[-1]).T)


def measure_change(halves: Pixels) -> Floats:
    """Return a row of measures for each 64x36 picture after the first `HISTORY`."""
    large = np.ascontiguousarray(grey(halves).transpose(1, 2, 0)).astype(np.float32)
    medium = shrink(large)
    fine, middle = Texture(large, (6, 8), 2), Texture(medium, (6, 8), 2)
    coarse = Texture(shrink(medium), (9, 8), 3)
    plane = _by_time(medium)
    measures = [
        *_colour_measures(halve(halves), plane),
        *_path_measures(plane),
        *_path_measures(_by_time(middle.detail)),
        *_structure_measures(fine, (), (4,)),
        *_structure_measures(middle, (2, 4, 8), (16,)),
        *_structure_measures(coarse, (2, 4, 8, 16), ()),
    ]
    return np.array(measures, np.float32).T


def measure_ticks(window: Window, start: int, end: int) -> Floats:
    """Measure those ticks, each against earlier ones inside the same black bars."""
    bars = window.bars.between(start, end)
    edges = [start, *(start + 1 + np.flatnonzero(np.diff(bars, axis=0).any(1))), end]
    runs = pairwise(edges)
    return np.vstack([measure_change(window.halves(np.arange(a - HISTORY, b), bars_at=a)) for a, b in runs])
