"""A closer look at one proposal. Each function returns numbers for the judge to weigh."""

import math

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from otio_shots.features.cgsift import (
    REGIONS,
    Keypoints,
    balanced,
    colour_half,
    find_keypoints,
    keypoint_half,
)
from otio_shots.features.lattice import quantise
from otio_shots.features.picture import grey, halve
from otio_shots.features.window import Window
from otio_shots.shots.ensemble import co_association
from otio_shots.shots.proposals import Proposal
from otio_shots.shots.proposer import CUT, INSIDE
from otio_shots.values import Floats, Pixels

_SIDE = 10
_CLUSTERS = [2, 2, 2, 2, 3, 3, 3, 4, 4, 5]


def _log(value: float | np.floating, floor: float) -> float:
    return math.log(max(float(value), 0) + floor)


def _camera_move(one: Keypoints, other: Keypoints) -> list[float]:
    """Return how many keypoints match, how many of those one camera move explains, and its size."""
    counts = len(one.positions), len(other.positions)
    matched = explained = unmoved = 0
    travel = zoom = 0.0
    if min(counts) >= 2:
        squares = (one.descriptors**2).sum(1)[:, None] + (other.descriptors**2).sum(1)
        squares -= 2 * one.descriptors @ other.descriptors.T
        nearest, second = np.partition(squares, 1, axis=1)[:, :2].T
        distinct = nearest < 0.64 * second
        sources, targets = one.positions[distinct], other.positions[squares.argmin(1)[distinct]]
        matched, unmoved = len(sources), int((np.abs(sources - targets).max(1, initial=0) < 1).sum())
        move, agree = (
            cv2.estimateAffinePartial2D(sources, targets, maxIters=200) if matched >= 4 else (None, None)
        )
        if move is not None and agree is not None and (scale := math.hypot(*move[0, :2])) > 0.2:
            explained, zoom = int(agree.sum()), abs(math.log(scale))
            travel = float(np.abs(sources - targets)[agree.ravel() > 0].mean())
    shares = [math.sqrt(count / (min(counts) + 4)) for count in (matched, explained, unmoved)]
    return [_log(min(counts), 2), *shares, _log(travel, 0.2), _log(zoom, 0.01)]


def keypoint_evidence(ends: Pixels) -> list[float]:
    """Match CGSIFT keypoints across the proposal, and compare the regions' descriptors."""
    symbols = quantise(ends)
    found = [find_keypoints(index, describe=True) for index in symbols]
    halves = np.array([keypoint_half(keypoints, *symbols.shape[1:]) for keypoints in found])
    regions = balanced(np.hstack([colour_half(symbols), halves])).reshape(2, -1, REGIONS)
    changes = np.sort(np.linalg.norm(regions[1] - regions[0], axis=0))[[3, 12, 21]]
    return [*_camera_move(*found), *np.log(changes + 0.003)]


def ensemble_evidence(sides: Pixels) -> list[float]:
    """Cluster the ticks before and after. A change that lasts keeps the two sides apart."""
    points = balanced(colour_half(quantise(sides)))
    together = co_association(points, _CLUSTERS)
    apart = np.linalg.norm(points[:, None] - points, axis=-1)
    before, after = slice(_SIDE), slice(_SIDE, None)
    across = together[before, after]
    within = sorted(float(together[side, side].mean()) for side in (before, after))
    spread = sorted(float(apart[side, side].mean()) for side in (before, after))
    gaps = [apart[before, after].min(), apart[_SIDE - 1, _SIDE], apart[before, after].mean(), *spread]
    links = map(float, (across.mean(), across.max(), across[-1, 0]))
    return [*links, *within, *(_log(gap, 0.01) for gap in gaps)]


def _flow_evidence(greys: Pixels) -> list[float]:
    """Warp each picture onto the next by dense optical flow, and measure what is left."""
    flow_finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    flow_finder.setFinestScale(1)
    height, width = greys.shape[1:]
    grid = np.stack(np.meshgrid(np.arange(width), np.arange(height)), axis=-1).astype(np.float32)
    details = [cv2.GaussianBlur(g, (0, 0), 0.8) - cv2.blur(g, (9, 9)) for g in greys.astype(np.float32)]
    details = [detail / (np.abs(detail).mean() + 0.3) for detail in details]
    rows, flows = [], []
    for index in range(len(greys) - 1):
        flow = flow_finder.calc(greys[index], greys[index + 1], None)  # type: ignore[call-overload]
        warped = cv2.remap(
            details[index + 1], grid + flow, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT
        )
        left, size = (
            np.abs(plane).reshape(6, height // 6, 8, -1).mean((1, 3)).ravel()
            for plane in (warped - details[index], np.abs(warped) + np.abs(details[index]))
        )
        strain = np.abs(np.diff(flow, axis=0)).mean() + np.abs(np.diff(flow, axis=1)).mean()
        shares = [left.sum() / (size.sum() + 1), *np.sort(left / (size + 0.3))[[6, 24, 42]], strain]
        rows.append([*(_log(share, 0.02) for share in shares), _log(np.abs(flow).mean(), 0.1)])
        flows.append(flow)
    jerks = sorted(_log(np.abs(flows[1] - flows[side]).mean(), 0.1) for side in (0, 2))
    return [*_across_and_beside(np.array(rows)), *jerks]


def _mixture_evidence(pictures: Floats) -> list[float]:
    """Explain the pictures between two ends as a blend of them, as a patchwork, or as one end relit."""
    centred = pictures - pictures.mean(1, keepdims=True)
    first, *_, last = centred
    inner, span = centred[1:-1], np.abs(first - last).mean() + 1
    ends = np.stack([first, last])
    shares = np.linalg.solve(ends @ ends.T + len(first) * np.eye(2), ends @ inner.T).T
    blend = np.abs(inner - shares @ ends).mean()
    patchwork = np.minimum(np.abs(pictures[1:-1] - pictures[0]), np.abs(pictures[1:-1] - pictures[-1])).mean()
    contrast = centred.std(1) + 1
    likeness = first @ last / len(first) / (contrast[0] * contrast[-1])
    dip = contrast[1:-1].min() / contrast[[0, -1]].min()
    sizes = (blend / span, patchwork / span, span / contrast[[0, -1]].sum(), 1 - likeness, dip)
    return [*(_log(size, 0.02) for size in sizes), math.log(span), math.log(contrast[[0, -1]].min())]


def _unit_rows(rows: Floats, floor: float) -> Floats:
    centred = rows - rows.mean(-1, keepdims=True)
    return np.asarray(centred / np.sqrt((centred**2).sum(-1, keepdims=True) + floor * rows.shape[-1]))


def _still_evidence(ends: Pixels) -> list[float]:
    """Compare two pictures in place. Light, captions and passing things leave some blocks as they were."""
    one, other = ends.astype(np.float32)
    change = np.sort(np.abs(one - other).mean(-1), axis=None)
    shares = np.array([0.2, 0.5, 0.75, 0.92])
    levels = change[(shares * len(change)).astype(np.intp)]
    height, width = one.shape[:2]
    blocks = grey(ends).astype(np.float32).reshape(2, 6, height // 6, 8, width // 8).swapaxes(2, 3)
    first, last = _unit_rows(blocks.reshape(2, 48, -1), 1)
    likeness = np.sort((first * last).sum(1))[[8, 24, 36, 44]]
    return [*np.log(levels + 0.5), *np.log(levels / (one.std() + other.std() + 2) + 0.01), *likeness]


def _return_evidence(sides: Pixels) -> list[float]:
    """Find the most alike pair of pictures across the proposal, whatever the light."""
    small = np.log(grey(halve(sides)).astype(np.float32) + 8)
    edges = np.concatenate([np.diff(small, axis=axis).reshape(len(small), -1) for axis in (1, 2)], axis=1)
    measures = []
    for rows in (_unit_rows(small.reshape(len(small), -1), 1e-4), _unit_rows(np.tanh(8 * edges), 1e-3)):
        unlike = np.log(np.maximum(1 - rows @ rows.T, 0) + 0.02)
        across, steps = unlike[:_SIDE, _SIDE:], np.diagonal(unlike, 1)
        restless = sorted([steps[: _SIDE - 1].mean(), steps[_SIDE:].mean()])
        drift = sorted([unlike[0, _SIDE - 1], unlike[_SIDE, -1]])
        measures += [across.min(), across[-4:, :4].min(), across[-1, 0], across.mean(), *restless, *drift]
    return measures


def _proposer_evidence(proposal: Proposal) -> list[float]:
    scores = proposal.scores.clip(-10, 10)
    kinds = [float(proposal.kind == kind) for kind in ("fade", "wipe")]
    peaks = scores[:, CUT].max(), scores[:, INSIDE].max(), scores[:, INSIDE].mean()
    return [proposal.logit, *map(float, peaks), *kinds, math.log1p(proposal.end - proposal.start)]


def _across_and_beside(rows: NDArray[np.floating]) -> list[float]:
    """From rows for the pairs before, across and after, give an account that ignores the way of time."""
    before, across, after = rows
    return [*across, *np.minimum(before, after), *np.maximum(before, after)]


def gather_evidence(window: Window, proposal: Proposal) -> dict[str, Floats]:
    """Return the evidence by its source. It looks no further ahead than the proposer has."""
    length = proposal.end - proposal.start
    margin, step = (2, min(length + 2, _SIDE - 1)) if length else (0, 1)
    lowest, highest = proposal.free[0], proposal.free[1] - 1

    def free(ticks: ArrayLike) -> NDArray[np.intp]:
        return np.asarray(np.clip(ticks, lowest, highest).round(), np.intp)

    before, after = map(int, free([proposal.start - 1 - margin, proposal.end + margin]))
    images = window.images(free([before - step, before, after, after + step]), bars_at=after)
    sides = window.halves(free(np.r_[before - _SIDE + 1 : before + 1, after : after + _SIDE]), bars_at=after)
    between = window.halves(free(np.linspace(before - (not length), after + (not length), 7)), bars_at=after)
    # Within a gradual transition, motion explains little of each step; within a camera move, most of it.
    steps = (before + after) // 2 + np.array([-3, -1, 1, 3]) * (min(length / 6 + 0.5, 1) if length else 2)
    evidence = {
        "proposer": _proposer_evidence(proposal),
        "picture": [
            *_flow_evidence(grey(images)),
            *_flow_evidence(grey(window.images(free(steps + 0.49), bars_at=after))),
            *_mixture_evidence(grey(between).reshape(len(between), -1).astype(np.float32)),
            *_still_evidence(sides[_SIDE - 1 : _SIDE + 1]),
            *_return_evidence(sides),
        ],
        "keypoints": keypoint_evidence(images[1:3]),
        "ensemble": ensemble_evidence(sides),
    }
    return {source: np.array(values, np.float32) for source, values in evidence.items()}
