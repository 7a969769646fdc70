"""The sequencer: it takes shots as they come, and keeps signatures only within its time window."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from otio_shots.sequences.hierarchy import Linkage, breaking_distances, merges
from otio_shots.sequences.signatures import DISTANCES, SIGNATURES
from otio_shots.values import Floats, Shot, Thumbnail

# Of the gap between two shots as a share of the window. The paper names these shapes but gives no formulas.
WEIGHTS: dict[str, Callable[[Floats], Floats]] = {
    "rectangular": np.ones_like,
    "linear": lambda gap: 1 - gap,
    "parabolic": lambda gap: 1 - gap**2,
    "sinusoidal": lambda gap: (1 + np.cos(np.pi * gap)) / 2,
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    signature: str
    distance: str
    weight: str
    linkage: Linkage
    ward_by_duration: bool = True
    window_seconds: float = 30
    threshold: float


PRESETS = {
    "o1": Settings(
        signature="histogram", distance="intersection", weight="rectangular", linkage="complete", threshold=40
    ),
    "o2": Settings(
        signature="histogram", distance="intersection", weight="parabolic", linkage="ward", threshold=60
    ),
    "o3": Settings(
        signature="duration", distance="manhattan", weight="parabolic", linkage="ward", threshold=40
    ),
}


class Sequencer:
    def __init__(self, rate: Fraction, settings: Settings):
        self._rate, self._settings = float(rate), settings
        self._shots: list[Shot] = []
        self._recent: deque[tuple[int, Floats]] = deque()
        self._distances_back: list[Floats] = []

    def add(self, shot: Shot, keyframes: list[Thumbnail]) -> None:
        """Take the next shot. A black one has no part in the clustering."""
        self._shots.append(shot)
        if shot.black:
            return
        settings = self._settings
        window = settings.window_seconds * self._rate
        while self._recent and shot.start - self._recent[0][0] > window:
            self._recent.popleft()
        images = np.stack([keyframe.image for keyframe in keyframes])
        signature = SIGNATURES[settings.signature](images, (shot.end - shot.start) / self._rate)
        distances = np.empty(0, np.float32)
        if self._recent:
            ends, signatures = map(np.array, zip(*self._recent, strict=True))
            similarity = 100 * np.clip(1 - DISTANCES[settings.distance](signature, signatures), 0, 1)
            distances = 100 - similarity * WEIGHTS[settings.weight]((shot.start - ends) / window)
        self._distances_back.append(distances)
        self._recent.append((shot.end, signature))

    def _links(self) -> Iterator[tuple[int, int, float]]:
        for shot, distances in enumerate(self._distances_back):
            for earlier, distance in enumerate(distances.tolist(), shot - len(distances)):
                yield earlier, shot, distance

    def shots(self) -> list[Shot]:
        """Return the shots so far with their breaking distances. Black never breaks from the shot before."""
        pictured = [shot for shot in self._shots if not shot.black]
        sizes = [shot.end - shot.start if self._settings.ward_by_duration else 1 for shot in pictured]
        distances = breaking_distances(merges(self._links(), sizes, self._settings.linkage), len(pictured))
        by_start = dict(zip((shot.start for shot in pictured[1:]), distances[1:], strict=True))
        later = [replace(shot, breaking_distance=by_start.get(shot.start, 0.0)) for shot in self._shots[1:]]
        return self._shots[:1] + later
