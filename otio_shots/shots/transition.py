"""What a detection method reports, in ticks."""

from typing import NamedTuple, Protocol

from otio_shots.values import BoundaryKind


class Transition(NamedTuple):
    """The mixed ticks `start` to `end`. A cut has none: both are the first tick of the new shot."""

    kind: BoundaryKind
    start: int
    end: int
    confidence: float


class Method(Protocol):
    """Reads a `Window` as it fills. No transition that it has yet to report starts before `settled`."""

    @property
    def settled(self) -> int: ...

    def advance(self, *, ended: bool) -> list[Transition]: ...
