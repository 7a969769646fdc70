"""Which frames of which source go into each file."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from otio_shots.errors import InputError
from otio_shots.split.options import SplitOptions
from otio_shots.timeline.cutlist import Clip, CutList, follows
from otio_shots.values import Media


@dataclass(frozen=True, kw_only=True)
class Piece:
    """Frames `start` to `end` of the media. Numbers count from 1; `sequence` is 0 outside any sequence."""

    media: Media
    start: int
    end: int
    name: str
    shot: int
    sequence: int
    sequence_name: str
    setup: int | None


def _unmixed(clips: tuple[Clip, ...], first: int, last: int) -> tuple[int, int]:
    """Return the frames of those clips without the gradual transitions at both ends."""
    start, end = clips[first].shot.start, clips[last].shot.end
    opening = clips[first].shot.boundary
    runs_on = last + 1 < len(clips) and follows(clips[last], clips[last + 1])
    closing = clips[last + 1].shot.boundary if runs_on else None
    if opening and opening.kind != "cut":
        start = max(start, opening.last + 1)
    if closing and closing.kind != "cut":
        end = min(end, closing.first)
    return start, end


def _groups(cuts: CutList, by: str) -> Iterator[tuple[int | None, list[int]]]:
    """Yield the index of the sequence and those of the clips, for each shot or each sequence."""
    sequences = cuts.sequence_indices()
    if by == "shot":
        yield from ((sequence, [index]) for index, sequence in enumerate(sequences))
        return
    for sequence, members in groupby(range(len(sequences)), sequences.__getitem__):
        if sequence is not None:
            yield sequence, list(members)


def pieces_of(cuts: CutList, options: SplitOptions, timeline_name: str) -> list[Piece]:
    """Return a piece for each shot or sequence that has frames left."""
    clips, pieces = cuts.clips, []
    if options.by == "sequence" and not cuts.sequences:
        raise InputError(f"{timeline_name}: has no sequences; split it by shot")
    for sequence, members in _groups(cuts, options.by):
        sequence_name = "" if sequence is None else cuts.sequences[sequence].name
        kept = [index for index in members if not (options.skip_black and clips[index].shot.black)]
        if not kept:
            continue
        first, last = clips[kept[0]], clips[kept[-1]]
        if not all(follows(*pair) for pair in pairwise(clips[kept[0] : kept[-1] + 1])):
            raise InputError(
                f"{timeline_name}: {sequence_name} is not one stretch of one source; split by shot"
            )
        start, end = first.shot.start, last.shot.end
        if options.skip_transitions or options.stills:
            unmixed = _unmixed(clips, kept[0], kept[-1])
            # A shot that is all transition still gets a still, unless such frames are to be left out.
            if options.skip_transitions or unmixed[0] < unmixed[1]:
                start, end = unmixed
        if start < end:
            pieces.append(
                Piece(
                    media=first.media,
                    start=start,
                    end=end,
                    name=first.name if options.by == "shot" else sequence_name,
                    shot=kept[0] + 1,
                    sequence=0 if sequence is None else sequence + 1,
                    sequence_name=sequence_name,
                    setup=first.shot.setup,
                )
            )
    return pieces
