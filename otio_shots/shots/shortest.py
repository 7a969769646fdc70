"""`--min-shot`: dropping boundaries that would leave a shot too short."""

from otio_shots.values import Boundary


class ShortestShot:
    """Holds each boundary until the shot after it is long enough. Of two too close, the surer stays."""

    def __init__(self, frames: int, start: int):
        self._frames = frames
        self._shot_start = start
        self.pending: Boundary | None = None

    def advance(self, boundaries: list[Boundary], settled: int) -> list[Boundary]:
        """Take boundaries, and the frame before which no other will come; return those that stay."""
        kept = []
        for boundary in boundaries:
            kept += self._release(boundary.frame)
            fits = boundary.frame - self._shot_start >= self._frames
            if fits and (not self.pending or boundary.confidence > self.pending.confidence):
                self.pending = boundary
        return kept + self._release(settled)

    def _release(self, reached: int) -> list[Boundary]:
        if not self.pending or reached - self.pending.frame < self._frames:
            return []
        released, self.pending = self.pending, None
        self._shot_start = released.frame
        return [released]
