"""What speaks for a new sequence at the start of each shot, and what against.

The paper's breaking distance rests on the one closest pair across a gap. It is reliable where that pair
is close, as in a dialogue, and noise elsewhere: a cutaway breaks a sequence, and a chance likeness joins
two. So it is one cue of several.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

type Values = NDArray[np.float64]

# A gap is judged by this many shots on each side, so each shot must know its distance to twice as many.
SIDE = 12
BACK = 2 * SIDE - 1
# A breaking distance under this means that the programme returns to a picture from before the gap.
RETURN_DISTANCE = 12
# Smaller distances than this are all the same picture.
_NOISE = 5
# A likeness counts for less the more shots lie between.
_FADING = np.arange(1, SIDE + 1) ** 0.1
_LOOK_SHOTS, _PACE_SHOTS, _FEW_SHOTS = 8, 2, 5
_PACE_CAP = 3
# A shot's variety is its mean distance to those around it. Where they are few, it is taken to be high.
_ORDINARY_VARIETY, _LEAST_VARIETY = 65, 10
_ASSUMED_SHOTS, _ASSUMED_VARIETY = 3, 75


def _pair_weights(later: int) -> Values:
    """Weigh the pairs that end at this place of the window round a gap: those across it, and the others."""
    earlier = np.arange(later)[::-1]
    across = (earlier < SIDE) & (later >= SIDE)
    apart = abs(earlier - SIDE + 0.5) + abs(later - SIDE + 0.5)
    return np.exp(-apart / _LOOK_SHOTS)[:, None] * np.stack([across, ~across], 1)


_PAIR_WEIGHTS = [_pair_weights(later) for later in range(1, 2 * SIDE)]


class Cues[Each](NamedTuple):
    """A value for each gap between two shots, or the weight of each cue.

    Attributes
    ----------
    novelty
        How unlike the two shots at the gap are to anything on its other side.
    pull
        How much more like their own sides those two are. It is nil at a cutaway, which is like neither.
    unlinked
        Nil, unless the paper's breaking distance is low.
    look
        How much more the shots differ across the gap than on each side.
    pace
        How much their durations do.
    held
        How long the shot before the gap lasts, against its neighbours. Editors linger on a last shot.
    black
        Whether the programme passes through black.
    base
        Always 1.
    """

    novelty: Each
    pull: Each
    unlinked: Each
    look: Each
    pace: Each
    held: Each
    black: Each
    base: Each


def _band(rows: Sequence[Sequence[float]]) -> Values:
    """Return at [shot, k] the distance to the shot k + 1 back, or infinity before the first."""
    band = np.full((len(rows), BACK), np.inf)
    for shot, row in enumerate(rows):
        known = row[: min(shot, BACK)]
        band[shot, : len(known)] = known
    return band


def _against_variety(band: Values) -> Values:
    """Scale each distance by the variety round its two shots, so a drab stretch counts as a vivid one."""
    later, lag = np.isfinite(band).nonzero()
    earlier, distances = later - lag - 1, band[later, lag]
    both = np.concatenate([earlier, later])
    sums = np.bincount(both, np.tile(distances, 2)) + _ASSUMED_SHOTS * _ASSUMED_VARIETY
    variety = sums / (np.bincount(both) + _ASSUMED_SHOTS) + _LEAST_VARIETY
    scaled = band.copy()
    scaled[later, lag] *= _ORDINARY_VARIETY / np.sqrt(variety[earlier] * variety[later])
    return scaled


def _nearest_each_way(band: Values) -> tuple[Values, Values]:
    """Return the logarithm of each shot's distance to the closest earlier shot, and to the closest later."""
    back = np.log((band[:, :SIDE] + _NOISE) * _FADING / 100)
    ahead = np.full(len(band), np.inf)
    for lag in range(1, min(SIDE + 1, len(band))):
        ahead[:-lag] = np.minimum(ahead[:-lag], back[lag:, lag - 1])
    earlier = back.min(1)
    # The first and last shot have only one side, and lean neither way.
    earlier[0], ahead[-1] = ahead[0], earlier[-1]
    return earlier, ahead


def _look(band: Values) -> Values:
    """Compare the mean distance across each gap with that on its sides, weighing the nearest shots most."""
    known = np.isfinite(band)
    padded = np.pad(np.stack([np.where(known, band, 0), known]), ((0, 0), (SIDE, SIDE), (0, 0)))
    sums, counts = totals = np.zeros((2, len(band) - 1, 2))
    for later, weights in enumerate(_PAIR_WEIGHTS, 1):
        totals += padded[:, later + 1 : later + len(band), :later] @ weights
    across = sums[:, 0] / counts[:, 0]
    # Where the sides hold few pairs, they are taken to be like those across.
    within = (sums[:, 1] + across) / (counts[:, 1] + 1)
    return np.asarray(np.log((across + _NOISE) / (within + _NOISE)))


def _pace(logs: Values) -> Values:
    """Return the step in mean duration at each gap, in standard errors for shots of ordinary spread."""
    weights = np.exp(-np.arange(SIDE) / _PACE_SHOTS)

    def up_to_each_gap(values: Values, weights: Values) -> Values:
        return np.convolve(values, weights)[: len(logs) - 1]

    total = up_to_each_gap(np.ones(len(logs)), weights)
    variance = up_to_each_gap(np.ones(len(logs)), weights**2) / total**2
    before, after = (up_to_each_gap(side, weights) / total for side in (logs, logs[::-1]))
    return np.minimum(abs(before - after[::-1]) / np.sqrt(variance + variance[::-1]), _PACE_CAP)


def _held(logs: Values) -> Values:
    gaps, before = np.arange(1, len(logs)), np.append(0, logs.cumsum())
    first, end = np.maximum(gaps - _FEW_SHOTS, 0), np.minimum(gaps + _FEW_SHOTS, len(logs))
    around: Values = (before[end] - before[first]) / (end - first)
    return np.clip(logs[:-1] - around, -2.0, 2.0)


def gap_cues(
    rows: Sequence[Sequence[float]],
    seconds: Values,
    breaking_distances: Sequence[float],
    through_black: Sequence[bool],
) -> Cues[Values]:
    """Return the cues at the gaps between two or more shots.

    `rows` are those of `Pairs`. They and `seconds` have an entry for each shot, the others for each gap.
    """
    band, logs = _against_variety(_band(rows)), np.log(seconds)
    earlier, later = _nearest_each_way(band)
    across = later[:-1] + earlier[1:]
    return Cues(
        novelty=across,
        pull=across - earlier[:-1] - later[1:],
        unlinked=np.log(
            (np.minimum(breaking_distances, RETURN_DISTANCE) + _NOISE) / (RETURN_DISTANCE + _NOISE)
        ),
        look=_look(band),
        pace=_pace(logs),
        held=_held(logs),
        black=np.array(through_black, float),
        base=np.ones(len(across)),
    )
