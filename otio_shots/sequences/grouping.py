"""From breaking distances to sequences (section 2.3 of the paper)."""

from itertools import pairwise

from otio_shots.values import Sequence, Shot, sequence_name


def group(shots: tuple[Shot, ...], threshold: float) -> tuple[Sequence, ...]:
    """Start a sequence at each shot whose breaking distance is above the threshold."""
    if not shots:
        return ()
    starts = [shots[0].start, *(shot.start for shot in shots[1:] if shot.breaking_distance > threshold)]
    spans = pairwise([*starts, shots[-1].end])
    return tuple(Sequence(*span, sequence_name(number)) for number, span in enumerate(spans, 1))
