"""The sequencer: it takes shots as they come, and keeps signatures only for the recent ones."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from otio_shots.sequences.chances import FITTED, Model, chances, usual_seconds
from otio_shots.sequences.cues import BACK, RETURN_DISTANCE, Cues, Values, gap_cues
from otio_shots.sequences.hierarchy import breaking_distances, merges
from otio_shots.sequences.keyframes import pictures_of
from otio_shots.sequences.pairs import Pairs, constrained_links, count_in_window
from otio_shots.sequences.ranking import pooled_distances, threshold_for
from otio_shots.sequences.settings import Settings
from otio_shots.sequences.setups import Setups
from otio_shots.values import Shot, Thumbnail


class Verdict(NamedTuple):
    """The breaking distance at each gap between pictured shots, and the threshold for them."""

    distances: list[float]
    threshold: float


class Sequencer:
    """`pictured` holds the shots that take part in the clustering: all but the black ones."""

    def __init__(self, rate: Fraction, settings: Settings, model: Model = FITTED):
        self._rate, self.settings, self.model = float(rate), settings, model
        self._window_frames = settings.window_seconds * self._rate
        self._shots: list[Shot] = []
        self.pictured: list[Shot] = []
        self.pairs = Pairs(settings.signature, settings.distance)
        self._setups = Setups()
        self._reach = 0
        self._whole: Verdict | None = None

    def add(self, shot: Shot, keyframes: list[Thumbnail]) -> None:
        """Take the next shot."""
        self._shots.append(shot)
        if shot.black:
            return
        self.pictured.append(shot)
        self._whole = None
        pictures, in_window = pictures_of(keyframes), count_in_window(self.pictured, self._window_frames)
        self._reach = max(self._reach, in_window)
        self.pairs.add(pictures, self.seconds(shot), max(in_window, BACK if self.settings.adaptive else 0))
        self._setups.add(pictures, self.pairs.rows[-1] if self.settings.signature == "appearance" else ())

    def seconds(self, shot: Shot) -> float:
        return (shot.end - shot.start) / self._rate

    def durations(self, first: int = 0) -> Values:
        return np.array([self.seconds(shot) for shot in self.pictured[first:]])

    def usual_seconds(self) -> float:
        return usual_seconds((self.pictured[-1].end - self.pictured[0].start) / self._rate)

    def cues(self, first: int = 0) -> Cues[Values]:
        """Return the cues at the gaps from the pictured shot `first` on."""
        shots = self.pictured[first:]
        # Under complete link, the higher merges do not affect the lower ones, which alone are wanted.
        ceiling = RETURN_DISTANCE if self.settings.linkage == "complete" else math.inf
        return gap_cues(
            self.pairs.rows[first:],
            self.durations(first),
            self._cophenetic_distances(first, ceiling),
            [_through_black(*pair) for pair in pairwise(shots)],
        )

    def verdict(self, first: int = 0) -> Verdict:
        """Judge the gaps from the pictured shot `first` on, as if a sequence began there."""
        asked = self.settings.threshold
        if not self.settings.adaptive and asked is not None:
            return Verdict(self._cophenetic_distances(first), asked)
        distances, expected = [], 0
        if len(seconds := self.durations(first)) > 1:
            log_odds = self.model.log_odds(self.cues(first))
            each = chances(log_odds, seconds, self.usual_seconds(), self.model.brevity)
            distances, expected = pooled_distances(each, seconds), round(each.sum())
        return Verdict(distances, threshold_for(distances, expected) if asked is None else asked)

    def threshold(self) -> float:
        """Return the threshold that was asked for, or else the one that suits the shots so far."""
        return self._whole_verdict().threshold

    def shots(self) -> tuple[Shot, ...]:
        """Return the shots so far with their breaking distances and set-ups.

        Black never breaks from the shot before it, nor the first picture from the black before it.
        """
        found = zip([0.0, *self._whole_verdict().distances], self._setups.numbers(), strict=False)
        placed: list[Shot] = []
        for shot in self._shots:
            distance, setup = (0.0, None) if shot.black else next(found)
            placed.append(replace(shot, breaking_distance=distance if placed else math.inf, setup=setup))
        return tuple(placed)

    def _whole_verdict(self) -> Verdict:
        self._whole = self._whole or self.verdict()
        return self._whole

    def _cophenetic_distances(self, first: int, ceiling: float = math.inf) -> list[float]:
        """Return the paper's breaking distance at each gap, from the links under the ceiling."""
        shots, linkage = self.pictured[first:], self.settings.linkage
        links = constrained_links(
            shots, self.pairs.rows[first:], self._window_frames, self.settings.weight, ceiling
        )
        weights = self.durations(first).tolist() if linkage == "ward" else [1.0] * len(shots)
        hierarchy = merges(links, weights, ward=linkage != "complete", reach=self._reach)
        return breaking_distances(hierarchy, len(shots))[1:]


def _through_black(before: Shot, shot: Shot) -> bool:
    return before.end < shot.start or (shot.boundary is not None and shot.boundary.kind == "fade")
