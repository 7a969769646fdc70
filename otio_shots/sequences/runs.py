"""The upper levels of the default hierarchy, where neighbouring runs of shots merge by Ward's criterion.

The paper's breaking distance rests on the one closest pair across a boundary. It is reliable where
that pair is close, as in a dialogue, and noise elsewhere: a cutaway breaks a sequence, and one chance
likeness joins two. Comparing whole runs weighs all pairs, and the time that each side lasts.
"""

import heapq
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from otio_shots.sequences.pairs import FEWEST_BACK

# Only this many shots on each side count, so a long sequence is not split for its length alone.
REACH = FEWEST_BACK // 2
_STEP = 0.001


@dataclass(frozen=True, kw_only=True)
class Tuning:
    """The numbers that benchmarks/tune_sequences.py searches.

    Attributes
    ----------
    rhythm
        The share that unlike durations have in the distance between two shots.
    echo
        A boundary counts for less where the paper's breaking distance is under this.
    fade
        How many times more a boundary through black counts.
    level
        The threshold for a programme of ordinary variety.
    """

    rhythm: float = 0.15
    echo: float = 25
    fade: float = 1.5
    level: float = 20


def _pair_sums(
    rows: Sequence[Sequence[float]], seconds: Sequence[float], weights: NDArray[np.float64], rhythm: float
) -> NDArray[np.float64]:
    """Return at [n, last] the weighted sum of distances, from 0 to 1, within the n + 1 shots up to `last`."""
    count, logs = len(rows), np.log(seconds)
    band = np.zeros((count, FEWEST_BACK), np.float32)
    for shot, row in enumerate(rows):
        band[shot, : len(row)] = row[:FEWEST_BACK]
    sums, to_earlier = np.zeros((FEWEST_BACK, count)), np.zeros(count)
    for back in range(1, min(FEWEST_BACK, count)):
        unlike_pace = 1 - np.exp(-((logs[back:] - logs[:-back]) ** 2) / 2)
        distances = (1 - rhythm) * band[back:, back - 1] / 100 + rhythm * unlike_pace
        to_earlier[back:] += weights[back:] * weights[:-back] * distances
        sums[back, 1:] = sums[back - 1, :-1] + to_earlier[1:]
    return sums


def run_distances(
    rows: Sequence[Sequence[float]], seconds: Sequence[float], evidence: Sequence[float], rhythm: float
) -> list[float]:
    """Return for each shot the height at which its run merges with the run before.

    `rows` are those of `Pairs`, and `evidence` multiplies the cost of merging across each shot's start.
    A merge is always higher than those inside it, so that a threshold can tell them apart.
    """
    count = len(rows)
    # By the root, a long take outweighs a flash of a shot without drowning its neighbours.
    weights = np.sqrt(seconds)
    pair_sum, before = _pair_sums(rows, seconds, weights, rhythm).item, [0.0, *weights.cumsum().tolist()]
    previous, following = list(range(-1, count)), list(range(1, count + 2))

    def scatter(start: int, end: int) -> float:
        return 2 * float(pair_sum(end - start - 1, end - 1)) / (before[end] - before[start])

    def height(gap: int) -> float:
        start, end = max(previous[gap], gap - REACH), min(following[gap], gap + REACH)
        left, right = before[gap] - before[start], before[end] - before[gap]
        ward = max(scatter(start, end) - scatter(start, gap) - scatter(gap, end), 0)
        # The second factor lets short runs merge first, so that a cutaway is no sequence.
        return 10 * math.sqrt(ward * math.sqrt(left * right / (left + right)) * evidence[gap])

    current = {gap: height(gap) for gap in range(1, count)}
    queue = sorted((cost, gap) for gap, cost in current.items())
    distances, run_heights = [math.inf] * count, [0.0] * count
    while queue:
        cost, gap = heapq.heappop(queue)
        if current.get(gap) != cost:
            continue
        del current[gap]
        start, end = previous[gap], following[gap]
        inner = max(run_heights[start], run_heights[gap])
        distances[gap] = run_heights[start] = round(max(cost, inner + _STEP), 3)
        following[start], previous[end] = end, start
        for edge in current.keys() & (start, end):
            current[edge] = height(edge)
            heapq.heappush(queue, (current[edge], edge))
    return distances
