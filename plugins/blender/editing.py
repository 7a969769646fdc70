"""Splitting the strips and setting the markers."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import bpy

from .analysis import Result
from .placement import Placement
from .selection import is_locked, sounds_of
from .versions import Strip, span


@dataclass
class Changes:
    cuts: int = 0
    markers: int = 0
    refusals: Counter[tuple[str, str]] = field(default_factory=Counter)


def _split(strip: Strip, frame: int, shot: int, changes: Changes) -> bool:
    """Split softly, so that handles can be pulled out again. `strip` stays as the left part."""
    if frame not in span(strip)[1:]:
        return False
    try:
        # Only newer versions of Blender heed a lock themselves.
        if is_locked(strip):
            raise RuntimeError("Strip is locked")
        right = strip.split(frame, "SOFT")
    except RuntimeError as error:
        changes.refusals[strip.name, str(error).removeprefix("Error: ").strip()] += 1
        return False
    # Blender's own numbers would run backwards, and its search for a free one slows with each strip.
    for part in (right, *getattr(right, "connections", ())):
        part.name = f"Shot {shot:03d} {strip.name}"
    return True


def _cut_all(
    placements: list[Placement], results: dict[Path, Result], sounds: dict[str, list[Strip]], changes: Changes
) -> None:
    # From right to left, so that the strips we hold are always the ones still to be split.
    for placement in reversed(placements):
        movie, result = placement.strip, results[placement.video]
        frames = {placement.first_showing(cut, result) for cut in result.cuts}
        inside = sorted(frame for frame in frames if frame in placement.frames[1:])
        for shot, frame in reversed(list(enumerate(inside, 2))):
            if _split(movie, frame, shot, changes):
                changes.cuts += 1
                for sound in sounds[movie.name]:
                    _split(sound, frame, shot, changes)


def _sequence_starts(placements: list[Placement], results: dict[Path, Result]) -> list[tuple[int, str]]:
    starts, ends = [], set()
    for placement in placements:
        result = results[placement.video]
        for name, start, end in result.sequences:
            first, stop = placement.first_showing(start, result), placement.first_showing(end, result)
            if first < stop:
                # A sequence that runs on from the strip before has its marker there.
                if (placement.video, name, first) not in ends:
                    starts.append((first, name))
                ends.add((placement.video, name, stop))
    return starts


def apply_results(
    scene: bpy.types.Scene, placements: list[Placement], results: dict[Path, Result]
) -> Changes:
    """Split each strip and its sound at each cut, and mark each sequence where there is no such marker."""
    changes = Changes()
    present = {(marker.frame, marker.name) for marker in scene.timeline_markers}
    for frame, name in sorted(set(_sequence_starts(placements, results)) - present):
        scene.timeline_markers.new(name, frame=frame).select = False
        changes.markers += 1
    _cut_all(placements, results, sounds_of(scene, placements), changes)
    return changes
