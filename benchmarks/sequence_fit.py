"""Fit the weights of the cues by maximum likelihood, never on the programme that they are to judge."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.optimize import minimize

from benchmarks.sequence_programmes import Programme
from otio_shots.sequences.chances import Model, chances, log_totals, shortness
from otio_shots.sequences.cues import Cues, Values
from otio_shots.sequences.sequencer import Sequencer

# Joined programmes are easy, and each of their scenes is used twice.
_JOINED_WEIGHT = 0.3
_SHRINKAGE = 0.3
_STEP = 1e-5


class Example:
    """The cues of a programme, and the gaps that are true boundaries."""

    def __init__(self, programme: Programme, sequencer: Sequencer):
        self.programme, self.sequencer = programme, sequencer
        self._cues, self._seconds = np.array(sequencer.cues()), sequencer.durations()
        sequences = np.searchsorted(programme.truth, [(s.start + s.end) / 2 for s in sequencer.pictured])
        self._true = np.diff(sequences) > 0
        lengths = np.bincount(sequences, self._seconds)
        self._usual = sequencer.usual_seconds()
        self._shortness = shortness(lengths[lengths > 0], self._usual).sum()

    def loss(self, numbers: Values) -> Values:
        """Return minus the logarithm of the truth's likelihood, followed by its gradient."""
        odds, brevity = numbers[:-1] @ self._cues, numbers[-1]
        total, nudged = (
            log_totals(odds, self._seconds, self._usual, brevity + step)[-1] for step in (0, _STEP)
        )
        loss = total - odds[self._true].sum() + brevity * self._shortness
        by_cues = self._cues @ (chances(odds, self._seconds, self._usual, brevity) - self._true)
        weight = _JOINED_WEIGHT if self.programme.kind == "joined" else 1
        return weight * np.array([loss, *by_cues, (nudged - total) / _STEP + self._shortness])

    def iou(self, model: Model) -> float:
        self.sequencer.model = model
        return score(self.programme, self.sequencer, *self.sequencer.verdict())


def score(programme: Programme, sequencer: Sequencer, distances: list[float], threshold: float) -> float:
    gaps = zip(sequencer.pictured[1:], distances, strict=True)
    return programme.iou(shot.start for shot, distance in gaps if distance > threshold)


def fit(examples: Iterable[Example]) -> Model:
    examples = list(examples)

    def objective(numbers: Values) -> tuple[float, Values]:
        total = np.sum([example.loss(numbers) for example in examples], 0)
        return total[0] + _SHRINKAGE * numbers @ numbers / 2, total[1:] + _SHRINKAGE * numbers

    start = np.ones(len(Cues._fields) + 1)
    found = minimize(objective, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6})
    *weights, brevity = found.x.round(2).tolist()
    return Model(Cues(*weights), brevity)


def left_out(examples: list[Example]) -> Iterator[Model]:
    """Yield a model for each example. Joined programmes are cut from the "few", so those go out together."""
    of_real = fit(example for example in examples if example.programme.kind == "real")
    for example in examples:
        is_real = example.programme.kind == "real"
        yield fit(other for other in examples if other is not example) if is_real else of_real
