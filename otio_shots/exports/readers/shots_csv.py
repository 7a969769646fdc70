"""Our `.csv`, after rows were merged, moved, added or deleted."""

import json
import math
import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, get_args

from otio_shots.exports.readers.cells import Cells, frames_in_row, number_in, text_in, yes_in
from otio_shots.exports.readers.json_text import checked_text
from otio_shots.exports.readers.sheet import read_sheet
from otio_shots.timeline.cutlist import CutList, SequenceMark
from otio_shots.timeline.locations import absolute
from otio_shots.timeline.rows import Row, check_cuts, lay_out, opening_at, runs
from otio_shots.timeline.stored import MAX_CLIPS, MAX_FRAMES, check_range, check_version, checked_media, typed
from otio_shots.values import Boundary, BoundaryKind, Damage, Media, Shot

_EDGES = ("Start Frame", "End Frame", "Start Timecode", "End Timecode", "Start Seconds", "End Seconds")


@dataclass(frozen=True)
class _Source:
    name: str
    rate: Fraction
    start_timecode: int
    drop_frame: bool
    sequence_threshold: float | None
    media: Media


@dataclass(frozen=True)
class _Opens:
    boundary_by_hand: bool = True
    name_by_hand: bool = False
    name_repeats: bool = False


@dataclass(frozen=True)
class _Detected:
    """The row as we wrote it. The defaults are those of a row that a person added."""

    start: int | None = None
    end: int | None = None
    boundary: Boundary | None = None
    breaking_distance: float | None = 0.0
    gap: int = 0
    joined_by_hand: bool = False
    opens: _Opens | None = None
    damage: tuple[Damage, ...] = ()


def _unpacked(column: str, text: str) -> dict[str, Any]:
    try:
        return typed(json.loads(checked_text(text.encode())), dict[str, Any])
    except ValueError:
        raise ValueError(
            f"the {column} cell is not as we wrote it; were columns shifted or cut off?"
        ) from None


def _source(packed: str, file: str, folder: Path) -> _Source:
    found = _unpacked("Source", packed)
    check_version(found.get("version"))
    source = typed(found, _Source)
    # A File cell that differs only in what a save can mangle has not been relinked.
    shown, stored = (re.sub(r"[^!->@-^`-~]", "", path) for path in (file, source.media.path))
    survived = not file.isascii() and source.media.path.isprintable()
    path = file if file and (shown != stored or survived) else source.media.path
    return replace(source, media=checked_media(replace(source.media, path=absolute(path, folder))))


def _shot(cells: Cells, media: Media, detected: _Detected) -> Shot:
    for frame in (detected.start, detected.end):
        check_range("a frame in the Detected cell", frame or 0, 0, MAX_FRAMES)
    start, end = frames_in_row(cells, media, detected.start, detected.end)
    boundary, kind = detected.boundary, text_in(cells, "Transition").lower()
    if kind and kind not in get_args(BoundaryKind.__value__):
        raise ValueError(f"Transition is {kind!r}; choose from {', '.join(get_args(BoundaryKind.__value__))}")
    if (
        kind
        and kind != (boundary and boundary.kind)
        and (opening := opening_at(start, boundary, is_first=False))
    ):
        extent = {"first": start, "last": start} if kind == "cut" else {}
        boundary = replace(opening, kind=typed(kind, BoundaryKind), **extent)  # type: ignore[arg-type]
    distance = math.inf if detected.breaking_distance is None else detected.breaking_distance
    return Shot(start, end, boundary, yes_in(cells, "Black"), distance, number_in(cells, "Set-up"))


def parse(data: bytes, folder: Path) -> CutList:
    table = []
    for line, cells in read_sheet(data):
        # Rows with no times are empty, or notes and totals.
        if any(text_in(cells, column) for column in (*_EDGES, "Detected")):
            table.append((line, cells))
        if len(table) > MAX_CLIPS:
            raise ValueError(f"it has more than {MAX_CLIPS:,} shots, which is the limit")
    packed = next(filter(None, (text_in(cells, "Source") for _, cells in table)), None)
    if not packed:
        raise ValueError("it has no Source column, which describes the media" if table else "it has no shots")
    source_of, sources, file, previous = cache(_source), [], "", None
    rows: list[Row] = []
    named: dict[Hashable, SequenceMark] = {}
    damage: dict[Damage, None] = {}
    for line, cells in table:
        try:
            # An empty cell means the same as above, which is also how merged cells are saved.
            file = text_in(cells, "File") or ("" if text_in(cells, "Source") not in ("", packed) else file)
            packed = text_in(cells, "Source") or packed
            sources.append(source_of(packed, file, folder))
            detected = typed(_unpacked("Detected", text_in(cells, "Detected") or "{}"), _Detected)
            if previous and detected.start is not None and detected.start == previous.start:
                detected = _Detected(detected.start, detected.end, detected.boundary)  # A copied row.
            shot = _shot(cells, sources[-1].media, detected)
        except ValueError as error:
            raise ValueError(f"line {line}: {error}") from None
        name, opens, previous = text_in(cells, "Sequence"), detected.opens or _Opens(), detected
        starts = bool(name) and (not named or name != named[len(named)].name or opens.name_repeats)
        if starts:
            by_hand = opens.boundary_by_hand and bool(rows)
            named[len(named) + 1] = SequenceMark(0, 0, name, by_hand, opens.name_by_hand)
        joined = not starts and bool(rows) and (detected.joined_by_hand or detected.opens is not None)
        rows.append(Row(text_in(cells, "Shot"), sources[-1].media, shot, detected.gap, len(named), joined))
        damage |= dict.fromkeys(detected.damage)
    first = sources[0]
    clips = lay_out(rows, first.rate, tuple(damage))
    return check_cuts(
        CutList(
            name=first.name,
            rate=first.rate,
            start_timecode=first.start_timecode,
            drop_frame=first.drop_frame,
            clips=clips,
            sequences=runs(rows, clips, named),
            sequence_threshold=first.sequence_threshold,
            damage=tuple(damage),
        )
    )
