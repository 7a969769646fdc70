"""The chance of a new sequence at each gap, over all ways to divide the programme.

A division is as likely as the product of the odds at its boundaries, times a penalty for each short
sequence. So neighbouring gaps compete, and a cutaway does not become a sequence.
"""

from typing import NamedTuple

import numpy as np

from otio_shots.sequences.cues import Cues, Values

# A sequence of this many shots is never short, which bounds the work for each shot.
_SHORT_SHOTS = 64


class Model(NamedTuple):
    """What each cue adds to the logarithm of the odds, and what shortness takes away."""

    weights: Cues[float]
    brevity: float

    def log_odds(self, cues: Cues[Values]) -> Values:
        return np.asarray(np.array(self.weights) @ np.array(cues))


# As benchmarks/sequences.py prints it.
FITTED = Model(
    Cues(
        novelty=1.8,
        pull=1.0,
        unlinked=1.14,
        look=2.04,
        pace=1.53,
        held=0.58,
        black=2.28,
        base=0.54,
    ),
    brevity=1.9,
)


def usual_seconds(programme_seconds: float) -> float:
    """Return the length below which a sequence is short. Long programmes have long sequences."""
    # The rule comes from programmes of one to ten minutes, and is not trusted far beyond them.
    return float(35 * (min(max(programme_seconds, 45), 1200) / 300) ** 0.4)


def shortness(seconds: Values, usual: float) -> Values:
    return np.log(np.maximum(usual / seconds, 1))


def log_totals(log_odds: Values, seconds: Values, usual: float, brevity: float) -> Values:
    """Return the logarithm of the summed likelihood of all divisions of the first 0, 1, 2... shots.

    Each includes the odds of the boundary that ends it, except for the last.
    """
    times = np.append(0, seconds.cumsum())
    totals, long_ago, folded = np.zeros(len(times)), -np.inf, 0
    for end, odds in enumerate([*log_odds.tolist(), 0.0], 1):
        # Starts that lie far enough back bear no penalty, so one sum stands for them all.
        while times[end] - times[folded] >= usual or end - folded >= _SHORT_SHOTS:
            long_ago, folded = np.logaddexp(long_ago, totals[folded]), folded + 1
        recent = totals[folded:end] - brevity * shortness(times[end] - times[folded:end], usual)
        totals[end] = odds + np.logaddexp.reduce(recent, initial=long_ago)
    return totals


def chances(log_odds: Values, seconds: Values, usual: float, brevity: float) -> Values:
    """Return the chance of a boundary at each gap, given the odds at the gaps and the shots' durations."""
    before = log_totals(log_odds, seconds, usual, brevity)
    after = log_totals(log_odds[::-1], seconds[::-1], usual, brevity)[::-1]
    return np.asarray(np.exp(before[1:-1] + after[1:-1] - log_odds - before[-1]))
