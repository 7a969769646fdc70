"""The default method: cheap measures propose, and a judge that sees keypoints and the ensemble decides."""

import math
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from otio_shots.features.buffer import RollingBuffer
from otio_shots.features.change import measure_ticks
from otio_shots.features.window import CAPACITY, Window
from otio_shots.shots.extent import centred
from otio_shots.shots.proposals import Proposal, Run, cut_proposal, stirring
from otio_shots.shots.proposer import INSIDE, LOOK_AHEAD, LOOK_BACK, score_ticks
from otio_shots.shots.transition import Transition
from otio_shots.values import Floats

# How far, in logits, the whole range of `sensitivity` moves the threshold.
_SENSITIVITY_RANGE = 6
# A run this many ticks from another boundary is part of it, unless its logit is above `_SURE_RUN`.
_TOUCHING, _SURE_RUN = 1, 4.0


class TrainedMethod:
    """`judge` returns the logit that a proposal is real. Each tick is ruled on `LOOK_AHEAD` ticks later."""

    def __init__(
        self,
        window: Window,
        weights: Mapping[str, Floats],
        judge: Callable[[Proposal], float],
        sensitivity: float,
    ):
        self._window, self._weights, self._judge = window, weights, judge
        self._threshold = _SENSITIVITY_RANGE * (0.5 - sensitivity)
        self._measures = RollingBuffer(CAPACITY)
        self._scored = 0
        self._run = Run()
        self._shot_start = 0

    @property
    def settled(self) -> int:
        return self._scored if self._run.start is None else self._run.start

    def advance(self, *, ended: bool) -> list[Transition]:
        """Return the transitions that the ticks now in the window make certain."""
        # Past the end the window repeats its last picture, which supplies the look-ahead.
        measured = len(self._window) + (LOOK_AHEAD if ended else 0)
        if measured > len(self._measures):
            self._measures.extend(measure_ticks(self._window, len(self._measures), measured))
        start, end = self._scored, measured - LOOK_AHEAD
        found: list[Transition] = []
        if end > start:
            scores = score_ticks(self._weights, self._measures.between(start - LOOK_BACK, measured))
            scores[self._window.held_black(start, end), : INSIDE + 1] = -np.inf
            found += self._scan(start, scores)
            self._scored = end
        return found + (self._accepted(self._judged(self._run.close())) if ended else [])

    def _scan(self, start: int, scores: Floats) -> Iterator[Transition]:
        for tick, (row, stirs) in enumerate(zip(scores, stirring(scores), strict=True), start):
            if not stirs and self._run.start is None:
                continue
            if cut := self._judged(cut_proposal(tick, row)):
                run = self._judged(self._run.close(), before_cut=tick)
                if run and run.end + _TOUCHING >= tick:
                    # A flare or a whip that ends in a cut is one boundary.
                    yield from self._accepted(run if run.confidence > cut.confidence else cut)
                else:
                    yield from self._accepted(run) + self._accepted(cut)
            else:
                yield from self._accepted(self._judged(self._run.follow(tick, row)))

    def _judged(self, proposal: Proposal | None, before_cut: float = math.inf) -> Transition | None:
        if proposal is None:
            return None
        if proposal.kind != "cut":
            if (
                self._shot_start
                and proposal.start <= self._shot_start + _TOUCHING
                and proposal.logit < _SURE_RUN
            ):
                return None
            proposal = proposal._replace(free=(self._shot_start, before_cut))
        if (logit := self._judge(proposal)) <= self._threshold:
            return None
        return Transition(proposal.kind, proposal.start, proposal.end, 1 / (1 + math.exp(-logit)))

    def _accepted(self, transition: Transition | None) -> list[Transition]:
        if transition is None:
            return []
        self._shot_start = transition.end
        return [centred(self._window, transition)]
