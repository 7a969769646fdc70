"""From a list of shots, which a person may have edited, to a checked cut list."""

import math
from collections.abc import Hashable, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from otio_shots.timeline.cutlist import (
    Clip,
    CutList,
    DamageMap,
    SequenceMark,
    is_numbered_name,
    our_markers,
    shot_name,
)
from otio_shots.timeline.stored import MAX_CLIPS, MAX_FRAMES, check_range, check_rate
from otio_shots.values import Boundary, Damage, Media, Shot


class Row(NamedTuple):
    """A shot after `gap` empty frames. Neighbours with the same `sequence` form one."""

    name: str
    media: Media
    shot: Shot
    gap: int
    sequence: Hashable
    joined_by_hand: bool


def opening_at(frame: int, stored: Boundary | None, *, is_first: bool) -> Boundary | None:
    """Return the stored boundary if the shot still starts there. A cut that a person made is certain."""
    if stored and stored.frame == frame:
        return stored
    return None if is_first else Boundary(frame, "cut", frame, frame, 1.0)


def lay_out(rows: list[Row], rate: Fraction, damage: tuple[Damage, ...] = ()) -> tuple[Clip, ...]:
    """Place the shots one after the other."""
    check_rate(rate)
    clips: list[Clip] = []
    position, damaged = 0, DamageMap(damage)
    for number, row in enumerate(rows, 1):
        check_range(f"the gap before shot {number}", row.gap, 0, MAX_FRAMES)
        shot = replace(row.shot, boundary=opening_at(row.shot.start, row.shot.boundary, is_first=not clips))
        start = position + row.gap
        position = start + max(round((shot.end - shot.start) * rate / row.media.rate), 1)
        name, markers = row.name or shot_name(number), our_markers(shot, damaged)
        clips.append(Clip(name, row.media, shot, start, position, markers, row.joined_by_hand))
    return tuple(clips)


def runs(
    rows: list[Row], clips: tuple[Clip, ...], named: Mapping[Hashable, SequenceMark]
) -> tuple[SequenceMark, ...]:
    """Return a sequence for each run of rows that share one, with the name and flags in `named`."""
    sequences = []
    for key, members in groupby(zip(rows, clips, strict=True), lambda pair: pair[0].sequence):
        run = [clip for _, clip in members]
        if mark := named.get(key):
            renamed = mark.name_by_hand or not is_numbered_name(mark.name)
            sequences.append(replace(mark, start=run[0].start, end=run[-1].end, name_by_hand=renamed))
    return tuple(sequences)


def check_cuts(cuts: CutList) -> CutList:
    """Refuse a cut list that no editor could open."""
    if not cuts.clips:
        raise ValueError("it has no video clips")
    check_range("the number of clips", len(cuts.clips), 1, MAX_CLIPS)
    check_range("the timeline's start in frames", cuts.start_timecode, 0, MAX_FRAMES)
    check_range("the timeline's length in frames", cuts.frames, 1, MAX_FRAMES)
    check_range("the sequence threshold", cuts.sequence_threshold or 0, 0, math.inf)
    for clip in cuts.clips:
        shot, frames = clip.shot, clip.media.frames
        if not 0 <= shot.start < shot.end <= frames:
            raise ValueError(
                f"{clip.name!r} runs from frame {shot.start} to {shot.end}, and its media from 0 to {frames}"
            )
        check_range(f"the set-up of {clip.name!r}", shot.setup or 0, 0, MAX_FRAMES)
        if math.isnan(shot.breaking_distance) or (shot.boundary and not 0 <= shot.boundary.confidence <= 1):
            raise ValueError(f"{clip.name!r} has a confidence or a breaking distance that cannot be")
    return cuts
