"""Our `.json`, as we wrote it or as the review page or a person changed it."""

import json
import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from msgspec import UNSET, UnsetType

from otio_shots.exports.readers.json_text import checked_text
from otio_shots.exports.writers.shots_json import FORMAT_NAME
from otio_shots.timeline.cutlist import CutList, SequenceMark, ranges_holding
from otio_shots.timeline.locations import absolute, file_name
from otio_shots.timeline.rows import Row, check_cuts, lay_out, runs
from otio_shots.timeline.stored import check_range, check_version, checked_media, typed
from otio_shots.values import Boundary, Damage, Media, Shot


@dataclass(frozen=True)
class _Shot:
    start: int
    end: int
    name: str = ""
    media: int = 0
    gap: int = 0
    boundary: Boundary | None = None
    black: bool = False
    setup: int | None = None
    breaking_distance: float | None = 0.0
    joined_by_hand: bool = False
    sequence: int | UnsetType | None = UNSET


@dataclass(frozen=True)
class _Document:
    media: list[Media]
    shots: list[_Shot]
    sequences: tuple[SequenceMark, ...] = ()
    name: str = ""
    rate: Fraction = Fraction(0)
    start_timecode: int | None = None
    drop_frame: bool | None = None
    sequence_threshold: float | None = None
    damage: tuple[Damage, ...] = ()


def _rows(document: _Document, sources: list[Media]) -> list[Row]:
    ordered = sorted(enumerate(document.sequences), key=lambda entry: entry[1].start)
    middles = ((shot.start + shot.end - 1) // 2 for shot in document.shots)
    holders = ranges_holding(middles, [(sequence.start, sequence.end) for _, sequence in ordered])
    rows = []
    for number, (entry, holder) in enumerate(zip(document.shots, holders, strict=True), 1):
        check_range(f"the media of shot {number}", entry.media, 0, len(sources) - 1)
        if isinstance(entry.sequence, int):
            check_range(f"the sequence of shot {number}", entry.sequence, 0, len(ordered) - 1)
        by_range = None if holder is None else ordered[holder][0]
        distance = math.inf if entry.breaking_distance is None else entry.breaking_distance
        shot = Shot(entry.start, entry.end, entry.boundary, entry.black, distance, entry.setup)
        sequence = by_range if entry.sequence is UNSET else entry.sequence
        rows.append(Row(entry.name, sources[entry.media], shot, entry.gap, sequence, entry.joined_by_hand))
    return rows


def parse(data: bytes, folder: Path) -> CutList:
    found = json.loads(checked_text(data))
    if not isinstance(found, dict) or found.get("format") != FORMAT_NAME:
        raise ValueError(f'it is not a cut list of ours, which has "format": "{FORMAT_NAME}"')
    check_version(found.get("version"))
    document = typed(found, _Document)
    if not (document.media and document.shots):
        raise ValueError("it has no media or no shots")
    sources = [checked_media(replace(media, path=absolute(media.path, folder))) for media in document.media]
    first, rows = sources[0], _rows(document, sources)
    rate = document.rate or first.rate
    clips = lay_out(rows, rate, document.damage)
    named: dict[Hashable, SequenceMark] = dict(enumerate(document.sequences))
    return check_cuts(
        CutList(
            name=document.name or file_name(first.path),
            rate=rate,
            start_timecode=first.start_timecode
            if document.start_timecode is None
            else document.start_timecode,
            drop_frame=first.drop_frame if document.drop_frame is None else document.drop_frame,
            clips=clips,
            sequences=runs(rows, clips, named),
            sequence_threshold=document.sequence_threshold,
            damage=document.damage,
        )
    )
