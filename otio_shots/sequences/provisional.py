"""Sequences announced while a stream runs. They tile it and are never taken back."""

from otio_shots.sequences.sequencer import Sequencer
from otio_shots.values import Sequence, sequence_name

# Only the latest shots are clustered again, which bounds the cost of each.
_TAIL = 64
# A boundary must outlast this much of what follows, since a later shot may link across it.
_WAIT_SHOTS, _WAIT_SECONDS = 20, 30


class ProvisionalSequences:
    def __init__(self, sequencer: Sequencer, start: int):
        self._sequencer, self._start = sequencer, start
        self._first_shot = self._count = 0

    def advance(self) -> list[Sequence]:
        """Return the sequences that the sequencer's latest shot has left far enough behind."""
        shots = self._sequencer.pictured
        ripe, waited = len(shots), 0.0
        while ripe > self._first_shot and waited < _WAIT_SECONDS and len(shots) - ripe < _WAIT_SHOTS:
            ripe -= 1
            waited += self._sequencer.seconds(shots[ripe])
        return self._close_up_to(ripe)

    def finish(self, end: int) -> list[Sequence]:
        return [*self._close_up_to(len(self._sequencer.pictured)), self._close(end)]

    def _close_up_to(self, ripe: int) -> list[Sequence]:
        shots = self._sequencer.pictured
        first = max(self._first_shot, len(shots) - _TAIL)
        if ripe <= first:
            return []
        # Next to a tail that was cut short, links are missing, and those shots were judged before.
        since = first + 1 if first == self._first_shot else first + _TAIL // 3
        distances, threshold = self._sequencer.verdict(first)
        closed = []
        for shot, distance in enumerate(distances, first + 1):
            if since <= shot <= ripe and distance > threshold:
                closed.append(self._close(shots[shot].start))
                self._first_shot = shot
        return closed

    def _close(self, end: int) -> Sequence:
        start, self._start, self._count = self._start, end, self._count + 1
        return Sequence(start, end, sequence_name(self._count))
