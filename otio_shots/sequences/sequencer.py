"""The sequencer: it takes shots as they come, and keeps signatures only for the recent ones."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from otio_shots.sequences.hierarchy import breaking_distances, merges
from otio_shots.sequences.pairs import FEWEST_BACK, Pairs, constrained_links, gaps_back
from otio_shots.sequences.runs import Tuning, run_distances
from otio_shots.sequences.settings import Settings
from otio_shots.sequences.setups import setups
from otio_shots.values import Shot, Thumbnail

# The variety of a programme is the mean distance from a shot to the few before it.
_NEIGHBOURS, _ORDINARY_VARIETY = 3, 40


class Sequencer:
    """`pictured` holds the shots that take part in the clustering: all but the black ones."""

    def __init__(self, rate: Fraction, settings: Settings, tuning: Tuning | None = None):
        self._rate, self.settings, self.tuning = float(rate), settings, tuning or Tuning()
        self._window_frames = settings.window_seconds * self._rate
        self._shots: list[Shot] = []
        self.pictured: list[Shot] = []
        self._pairs = Pairs(settings.signature, settings.distance)
        by_appearance = (settings.signature, settings.distance) == ("appearance", "squared")
        self._appearances = self._pairs if by_appearance else Pairs("appearance", "squared")
        self._reach = FEWEST_BACK
        self._variety_sum, self._variety_count = float(_ORDINARY_VARIETY), 1
        self._finished: tuple[Shot, ...] = ()

    def add(self, shot: Shot, keyframes: list[Thumbnail]) -> None:
        """Take the next shot."""
        self._shots.append(shot)
        if shot.black:
            return
        self.pictured.append(shot)
        images = np.stack([keyframe.image for keyframe in keyframes])
        in_window = len(list(gaps_back(self.pictured, len(self.pictured) - 1, self._window_frames)))
        self._reach = max(self._reach, in_window)
        self._pairs.add(images, self.seconds(shot), in_window)
        if self._appearances is not self._pairs:
            self._appearances.add(images, self.seconds(shot), 0)
        nearest = self._pairs.rows[-1][:_NEIGHBOURS]
        self._variety_sum += sum(nearest)
        self._variety_count += len(nearest)

    def seconds(self, shot: Shot) -> float:
        return (shot.end - shot.start) / self._rate

    def threshold(self) -> float:
        """Return the threshold that was asked for, or else the one that suits the shots so far."""
        if self.settings.threshold is not None:
            return self.settings.threshold
        variety = self._variety_sum / self._variety_count / _ORDINARY_VARIETY
        return round(float(self.tuning.level * ((1 + variety) / 2) ** 0.5), 1)

    def distances(self, first: int = 0) -> list[float]:
        """Return the breaking distances of the pictured shots from `first` on, as if none came before."""
        settings, tuning = self.settings, self.tuning
        shots, rows = self.pictured[first:], self._pairs.rows[first:]
        seconds = [self.seconds(shot) for shot in shots]
        links = constrained_links(shots, rows, self._window_frames, settings.weight)
        ward = settings.linkage != "complete"
        if settings.adaptive and not ward:
            # Higher merges would not be used, and under complete link they do not affect the lower ones.
            links = (link for link in links if link[2] < tuning.echo)
        weights = seconds if settings.linkage == "ward" else [1.0] * len(shots)
        distances = breaking_distances(merges(links, weights, ward=ward, reach=self._reach), len(shots))
        if not settings.adaptive or not shots:
            return distances
        evidence = [
            min(distance / tuning.echo, 1) ** 2 * (tuning.fade if _through_black(before, shot) else 1)
            for distance, before, shot in zip(distances, [shots[0], *shots], shots, strict=False)
        ]
        return run_distances(rows, seconds, evidence, tuning.rhythm)

    def shots(self) -> tuple[Shot, ...]:
        """Return the shots so far with their breaking distances and set-ups.

        Black never breaks from the shot before it, nor the first picture from the black before it.
        """
        if len(self._finished) != len(self._shots):
            distances = self.distances()
            if distances and self._shots[0].black:
                distances[0] = 0.0
            found = zip(distances, setups(self._appearances.rows), strict=True)
            self._finished = ()
            self._finished = tuple(
                _placed(
                    shot, *((0.0 if index else shot.breaking_distance, None) if shot.black else next(found))
                )
                for index, shot in enumerate(self._shots)
            )
        return self._finished


def _placed(shot: Shot, breaking_distance: float, setup: int | None) -> Shot:
    return replace(shot, breaking_distance=breaking_distance, setup=setup)


def _through_black(before: Shot, shot: Shot) -> bool:
    return before.end < shot.start or (shot.boundary is not None and shot.boundary.kind == "fade")
