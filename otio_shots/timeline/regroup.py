"""New sequences from the stored breaking distances, without the video."""

import math
from dataclasses import replace
from itertools import pairwise

from otio_shots.timeline.cutlist import CutList, SequenceMark
from otio_shots.values import sequence_name


def regroup(cuts: CutList, *, threshold: float | None = None, count: int | None = None) -> CutList:
    """Start a sequence at each clip whose distance is above `threshold`, or make `count` sequences.

    What was done by hand survives: a boundary that was set stays, one that was removed does not
    return, and a sequence that was named keeps its start and its name. So `count` is met only as far
    as those, and the number of shots, allow.

    Raises
    ------
    ValueError
        If the cut list holds no distances, or unless exactly one of the two is given and in range.
    """
    if cuts.sequence_threshold is None:
        raise ValueError("it holds no breaking distances to regroup by; detect its video again")
    kept = {mark.start: mark for mark in cuts.sequences if mark.boundary_by_hand or mark.name_by_hand}
    # The first sequence may begin in a gap, or have been put there by hand.
    starts = {min([cuts.clips[0].start, *kept]), *kept}
    free = {
        clip.start: clip.shot.breaking_distance
        for clip in cuts.clips[1:]
        if not (clip.shot.black or clip.joined_by_hand or clip.start in starts)
    }
    if threshold is not None and count is None and 0 <= threshold < math.inf:
        starts |= {start for start, distance in free.items() if distance > threshold}
    elif count is not None and threshold is None and count >= 1:
        ranked = sorted((start for start in free if free[start] > 0), key=lambda start: -free[start])
        wanted = max(count - len(starts), 0)
        starts |= set(ranked[:wanted])
        threshold = next((free[start] for start in ranked[wanted:] if math.isfinite(free[start])), 0.0)
    else:
        raise ValueError("give either a threshold of 0 or more, or a count of 1 or more")
    spans = pairwise([*sorted(start for start in starts if start < cuts.frames), cuts.frames])
    sequences = (_mark(number, *span, kept.get(span[0])) for number, span in enumerate(spans, 1))
    return replace(cuts, sequences=tuple(sequences), sequence_threshold=threshold)


def _mark(number: int, start: int, end: int, old: SequenceMark | None) -> SequenceMark:
    if old is None:
        return SequenceMark(start, end, sequence_name(number))
    return replace(old, end=end, name=old.name if old.name_by_hand else sequence_name(number))
