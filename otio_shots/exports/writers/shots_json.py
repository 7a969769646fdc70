"""Our `.json`: the cut list, for programs that have no OTIO. docs/formats.md describes it."""

import json
from itertools import pairwise
from typing import Any

from otio_shots.exports.text import Warn
from otio_shots.outputs import BLANK_SEAL
from otio_shots.timeline.cutlist import Clip, CutList
from otio_shots.timeline.stored import FORMAT_VERSION, finite_or_none, plain

FORMAT_NAME = "otio-shots"


def _shot(clip: Clip, media: int, gap: int) -> dict[str, Any]:
    shot = clip.shot
    return {
        "name": clip.name,
        "media": media,
        "start": shot.start,
        "end": shot.end,
        "gap": gap,
        "boundary": plain(shot.boundary),
        "black": shot.black,
        "setup": shot.setup,
        "breaking_distance": finite_or_none(shot.breaking_distance),
        "joined_by_hand": clip.joined_by_hand,
    }


def to_document(cuts: CutList) -> dict[str, Any]:
    """Return the file's contents as plain data, without a seal."""
    numbers = {media.path: number for number, media in enumerate(cuts.sources)}
    in_order = len(numbers) == 1 and all(a.shot.end <= b.shot.start for a, b in pairwise(cuts.clips))
    shots, position = [], 0
    sequences: dict[int, dict[str, Any]] = {}
    for clip, index in zip(cuts.clips, cuts.sequence_indices(), strict=True):
        shots.append(_shot(clip, numbers[clip.media.path], clip.start - position))
        position = clip.end
        if index is not None:
            opened = sequences.get(index) or plain(cuts.sequences[index]) | {"start": clip.shot.start}
            sequences[index] = opened | {"end": clip.shot.end}
        if not in_order:
            # Ranges of the media cannot say which sequence a shot belongs to.
            shots[-1]["sequence"] = None if index is None else len(sequences) - 1
    return {
        "format": FORMAT_NAME,
        "version": FORMAT_VERSION,
        "name": cuts.name,
        "rate": str(cuts.rate),
        "start_timecode": cuts.start_timecode,
        "drop_frame": cuts.drop_frame,
        "sequence_threshold": cuts.sequence_threshold,
        "media": list(plain(cuts.sources)),
        "damage": list(plain(cuts.damage)),
        "sequences": list(sequences.values()),
        "shots": shots,
    }


def _laid_out(value: object) -> str:
    """One line for each shot keeps the file small, and easy to edit and compare."""
    if isinstance(value, list) and value:
        return "[\n    " + ",\n    ".join(map(json.dumps, value)) + "\n  ]"
    return json.dumps(value)


def render(cuts: CutList, warn: Warn) -> bytes:
    document = to_document(cuts) | {"seal": BLANK_SEAL}
    fields = ",\n".join(f'  "{key}": {_laid_out(value)}' for key, value in document.items())
    return f"{{\n{fields}\n}}\n".encode()
