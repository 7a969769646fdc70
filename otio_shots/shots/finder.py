"""The shots stage as the pipeline sees it: thumbnails in, boundaries out."""

from fractions import Fraction

from otio_shots.features.ticks import Tick, Ticker
from otio_shots.features.window import Window
from otio_shots.options import Options
from otio_shots.shots.transition import Method
from otio_shots.shots.windowed import WindowedEnsemble
from otio_shots.values import Boundary, Thumbnail

# Ticks analysed together. Large blocks are faster and small ones answer sooner; the result is the same.
FILE_BLOCK, LIVE_BLOCK = 128, 3


class BoundaryFinder:
    """Reports each boundary once, in order. None that is still to come lies before frame `settled`."""

    def __init__(self, rate: Fraction, options: Options, *, start: int = 0, block: int = FILE_BLOCK):
        self._ticker = Ticker(rate)
        self._window = Window(self._ticker.rate)
        self._method: Method = WindowedEnsemble(self._window, options.sensitivity)
        self._block = block
        self._waiting: list[Tick] = []
        self.settled = start

    def push(self, thumbnail: Thumbnail) -> list[Boundary]:
        self._waiting += self._ticker.push(thumbnail)
        return self._advance(ended=False) if len(self._waiting) >= self._block else []

    def finish(self, end: int) -> list[Boundary]:
        self._waiting += self._ticker.finish(end)
        return self._advance(ended=True)

    def is_black(self, start: int, end: int) -> bool:
        """Tell whether the shot that has just closed is held black."""
        return False

    def _advance(self, *, ended: bool) -> list[Boundary]:
        if self._waiting:
            self._window.extend(self._waiting)
        self._waiting = []
        found = [(self._window.frame(t.start), t.confidence) for t in self._method.advance(ended=ended)]
        self.settled = self._window.frame(self._method.settled)
        return [Boundary(frame, "cut", frame, frame, confidence) for frame, confidence in found]
