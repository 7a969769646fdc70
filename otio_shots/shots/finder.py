"""The shots stage as the pipeline sees it: thumbnails in, boundaries out."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial

from otio_shots.features.ticks import Tick, Ticker
from otio_shots.features.window import Window
from otio_shots.options import Options
from otio_shots.shots.black import BlackSplitter
from otio_shots.shots.judge import judge
from otio_shots.shots.shortest import ShortestShot
from otio_shots.shots.threads import one_blas_thread
from otio_shots.shots.trained import TrainedMethod
from otio_shots.shots.transition import Method, Transition
from otio_shots.shots.weights import load_weights
from otio_shots.shots.windowed import WindowedEnsemble
from otio_shots.values import Boundary, Thumbnail

# Ticks analysed together. Large blocks are faster and small ones answer sooner; the result is the same.
FILE_BLOCK, LIVE_BLOCK = 128, 3
# Motion over lost frames looks like a jump cut, so a cut just after them must be this sure.
_SURE_AFTER_DAMAGE = 0.98


def _chosen_method(options: Options, window: Window) -> Method:
    if options.method == "ensemble":
        return WindowedEnsemble(window, options.sensitivity)
    weights = load_weights(options.model)
    return TrainedMethod(window, weights, partial(judge, weights, window), options.sensitivity)


class BoundaryFinder:
    """Reports each boundary once, in order. None that is still to come lies before frame `settled`."""

    def __init__(
        self,
        rate: Fraction,
        options: Options,
        *,
        start: int = 0,
        block: int = FILE_BLOCK,
        method: Callable[[Options, Window], Method] = _chosen_method,
    ):
        self._ticker = Ticker(rate)
        self._window = Window(self._ticker.rate)
        self._method = method(options, self._window)
        self._black = BlackSplitter(self._window)
        self._shortest = ShortestShot(max(options.min_shot.frames(rate) if options.min_shot else 1, 1), start)
        self.block = block
        self._waiting: list[Tick] = []
        self._after_damage: set[int] = set()
        self.settled = start

    def push(self, thumbnail: Thumbnail) -> list[Boundary]:
        if thumbnail.after_damage:
            self._after_damage.add(thumbnail.frame)
        self._waiting += self._ticker.push(thumbnail)
        return self._advance() if len(self._waiting) >= self.block else []

    def finish(self, end: int) -> list[Boundary]:
        self._waiting += self._ticker.finish(end)
        return self._advance(end)

    def is_black(self, start: int, end: int) -> bool:
        """Tell whether a shot is mostly held black. Ask about shots in order."""
        return self._black.covers(start, end)

    def _is_proven(self, transition: Transition) -> bool:
        follows_damage = (
            transition.kind == "cut" and self._window.frame(transition.start) in self._after_damage
        )
        return not follows_damage or transition.confidence >= _SURE_AFTER_DAMAGE

    @one_blas_thread()
    def _advance(self, end: int | None = None) -> list[Boundary]:
        if self._waiting:
            self._window.extend(self._waiting)
        self._waiting = []
        transitions = list(filter(self._is_proven, self._method.advance(ended=end is not None)))
        boundaries = self._black.advance(transitions, self._method.settled, ended=end is not None)
        settled = self._window.frame(self._black.settled) if end is None else end
        # A boundary proves that its own frame exists, so by default none waits for the next.
        reached = max([settled, *(boundary.frame + 1 for boundary in boundaries)])
        found = self._shortest.advance(boundaries, reached)
        self.settled = self._shortest.pending.frame if self._shortest.pending else settled
        return found
