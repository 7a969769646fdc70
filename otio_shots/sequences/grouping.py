"""From breaking distances to sequences (section 2.3 of the paper)."""

from collections.abc import Sequence as Series

from otio_shots.values import Sequence, Shot


def group(shots: Series[Shot], threshold: float) -> tuple[Sequence, ...]:
    """Start a sequence at each shot whose breaking distance is above the threshold."""
    starts = [shots[0].start, *(shot.start for shot in shots[1:] if shot.breaking_distance > threshold)]
    ends = [*starts[1:], shots[-1].end]
    return tuple(
        Sequence(start, end, f"Sequence {number}")
        for number, (start, end) in enumerate(zip(starts, ends, strict=True), 1)
    )
