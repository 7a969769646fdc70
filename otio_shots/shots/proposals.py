"""From the proposer's scores for each tick to candidate transitions."""

import math
from typing import NamedTuple

import numpy as np

from otio_shots.shots.proposer import CUT, INSIDE, KINDS
from otio_shots.values import BoundaryKind, Floats

# Logits. Generous, because what is not proposed is never found.
_WORTH_JUDGING = -3.0
_FAINT = -2.5
# A run that has been strong ends sooner, or it would join the next.
_FALL = 3.5
_PATIENCE = 2
_LONGEST_RUN = 240


class Proposal(NamedTuple):
    """Mixed ticks `start` to `end`, as in `Transition`, with the proposer's logit and its `scores` for them.

    `free` is the range of ticks around it that no other boundary is known to cross.
    """

    kind: BoundaryKind
    start: int
    end: int
    logit: float
    scores: Floats
    free: tuple[float, float] = (0, math.inf)


def cut_proposal(tick: int, scores: Floats) -> Proposal | None:
    """Propose a cut, unless the tick looks more like a step within a gradual transition."""
    if tick > 0 and scores[CUT] > max(_WORTH_JUDGING, scores[INSIDE] - 1):
        return Proposal("cut", tick, tick, float(scores[CUT]), scores[None])
    return None


def stirring(scores: Floats) -> list[bool]:
    """Tell which ticks may start a proposal."""
    return list((scores[:, CUT] > _WORTH_JUDGING) | (scores[:, INSIDE] > _FAINT))


class Run:
    """Consecutive ticks that may lie inside a gradual transition."""

    def __init__(self) -> None:
        self.start: int | None = None
        self._scores: list[Floats] = []
        self._level = _FAINT
        self._quiet = 0
        self._tail_until = -1

    def follow(self, tick: int, scores: Floats) -> Proposal | None:
        """Take the next tick, and return the proposal that it completes."""
        inside = float(scores[INSIDE])
        if self.start is None:
            if inside <= (0 if tick <= self._tail_until else _FAINT):
                self._tail_until += tick == self._tail_until and inside > _FAINT
                return None
            self.start, self._level = tick, _FAINT
        self._scores.append(scores)
        self._level = min(max(self._level, inside - _FALL), 0)
        self._quiet = 0 if inside > self._level else self._quiet + 1
        if self._quiet <= _PATIENCE and len(self._scores) < _LONGEST_RUN:
            return None
        # The dying tail of a run starts no other.
        self._tail_until = tick + 1
        return self.close()

    def close(self) -> Proposal | None:
        start, scores = self.start, np.array(self._scores)
        self.start, self._scores = None, []
        if start is None:
            return None
        inside = scores[:, INSIDE]
        first, last = map(int, np.flatnonzero(inside >= min(0, inside.max() - 1.5))[[0, -1]])
        core = scores[first : last + 1]
        kind = KINDS[core[:, INSIDE + 1 :].sum(0).argmax()]
        logit = float(np.sort(core[:, INSIDE])[len(core) * 2 // 3])
        return Proposal(kind, start + first, start + last + 1, logit, core)
