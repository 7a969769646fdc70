"""From transitions in ticks to boundaries in frames, with held black as a shot of its own."""

import math
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from otio_shots.features.window import Window
from otio_shots.shots.transition import Transition
from otio_shots.values import Boundary, BoundaryKind

# A transition this many ticks from black, or nearer, is the way into it or out of it.
_NEAR = 4


class _Edge(NamedTuple):
    tick: int
    into_black: bool


class BlackSplitter:
    """Puts a boundary at each end of held black, in place of the transition that leads there."""

    def __init__(self, window: Window):
        self._window = window
        self._scanned = 0
        self._edges: deque[_Edge] = deque()
        self._waiting: deque[Transition] = deque()
        self._black_frames: deque[list[float]] = deque()
        self.settled = 0

    def advance(self, transitions: list[Transition], settled: int, *, ended: bool) -> list[Boundary]:
        """Take a method's transitions and the tick that it has settled; return what is now certain."""
        self._find_edges(len(self._window) - (0 if ended else self._window.black_ticks - 1))
        self._waiting += transitions
        found: list[Boundary] = []
        while self._waiting and (ended or self._waiting[0].end + _NEAR < self._scanned):
            transition = self._waiting.popleft()
            found += self._lone_edges(transition.start - _NEAR)
            found += self._split(transition)
        settled = min(self._waiting[0].start if self._waiting else settled, self._scanned)
        found += self._lone_edges(self._scanned if ended else settled - _NEAR)
        self.settled = max(settled - _NEAR, 0)
        return found

    def covers(self, start: int, end: int) -> bool:
        """Tell whether held black fills most of those frames, and forget what lies before them."""
        while self._black_frames and self._black_frames[0][1] <= start:
            self._black_frames.popleft()
        return 2 * sum(max(min(b, end) - max(a, start), 0) for a, b in self._black_frames) > end - start

    def _find_edges(self, end: int) -> None:
        if end > self._scanned:
            held = self._window.held_black(self._scanned - 1, end)
            for at in map(int, np.flatnonzero(np.diff(held))):
                edge = _Edge(self._scanned + at, into_black=not held[at])
                self._edges += [edge] if edge.tick else []
                if edge.into_black:
                    self._black_frames.append([self._window.frame(edge.tick), math.inf])
                else:
                    self._black_frames[-1][1] = self._window.frame(edge.tick)
            self._scanned = end

    def _lone_edges(self, before: int) -> Iterator[Boundary]:
        while self._edges and self._edges[0].tick < before:
            tick, into_black = self._edges.popleft()
            before_edge, after_edge = self._window.halves([tick - 1, tick])
            # No method saw it, so it is a cut only if the picture changes at a stroke.
            if abs(before_edge.mean() - after_edge.mean()) > 8:
                yield self._boundary("cut", tick, tick, tick, 1.0)
            else:
                start = tick - into_black
                yield self._boundary("fade", tick, start, start + 1, 1.0)

    def _split(self, transition: Transition) -> Iterator[Boundary]:
        kind, start, end, confidence = transition
        edges = []
        while self._edges and self._edges[0].tick <= end + _NEAR:
            edges.append(self._edges.popleft())
        middle = (start + end) // 2
        if not edges:
            yield self._boundary(kind, middle, start, end, confidence)
        for tick, into_black in edges:
            if kind == "cut":
                yield self._boundary("cut", tick, tick, tick, 1.0)
            elif into_black:
                first = min(start if len(edges) == 1 else middle, tick - 1)
                yield self._boundary("fade", tick, first, tick, 1.0)
            else:
                last = max(end if len(edges) == 1 else middle, tick + 1)
                yield self._boundary("fade", tick, tick, last, 1.0)

    def _boundary(self, kind: BoundaryKind, tick: int, start: int, end: int, confidence: float) -> Boundary:
        frame, first, after = map(int, self._window.frames.at([tick, start, end]))
        return Boundary(frame, kind, first, max(after - 1, first), round(confidence, 4))
