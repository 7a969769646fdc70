"""Our `.csv`: a row for each shot. Each row stands alone, so that any may be moved or deleted."""

import csv
import io
import json
import re
from typing import Any

from otio_shots.exports.text import NOT_TEXT, Warn, without
from otio_shots.exports.writers.shots_json import to_document
from otio_shots.outputs import BLANK_SEAL
from otio_shots.timecode import format_timecode
from otio_shots.timeline.cutlist import Clip, CutList, DamageMap
from otio_shots.timeline.stored import plain

COLUMNS = (
    *("Shot", "Sequence", "Start Frame", "End Frame", "Frames", "Start Timecode", "End Timecode"),
    *("Start Seconds", "End Seconds", "Transition", "Confidence", "Black", "Set-up", "File"),
    *("Detected", "Source", "Seal"),
)
# A spreadsheet would run such a cell, unless an apostrophe comes first.
FORMULA = re.compile(r"'*(\s*[=+\-@]|[\t\r\n])")


def _text(text: str, warn: Warn) -> str:
    held = without(NOT_TEXT, text, warn)
    return f"'{held}" if FORMULA.match(held) else held


def _packed(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _visible(clip: Clip, sequence: str, warn: Warn) -> list[object]:
    shot, media = clip.shot, clip.media
    edges = shot.start, shot.end
    return [
        _text(clip.name, warn),
        _text(sequence, warn),
        *edges,
        shot.end - shot.start,
        *(format_timecode(media.start_timecode + edge, media.rate, media.drop_frame) for edge in edges),
        *(f"{edge / float(media.rate):.3f}" for edge in edges),
        *((shot.boundary.kind, f"{shot.boundary.confidence:.2f}") if shot.boundary else ("", "")),
        "yes" if shot.black else "no",
        shot.setup,
        _text(media.path, warn),
    ]


def render(cuts: CutList, warn: Warn) -> bytes:
    document = to_document(cuts)
    heading = {key: document[key] for key in document if key not in ("media", "damage", "sequences", "shots")}
    sources = [_packed(heading | {"media": media}) for media in document["media"]]
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(COLUMNS)
    previous, seal, damaged = None, BLANK_SEAL, DamageMap(cuts.damage)
    for clip, shot, index in zip(cuts.clips, document["shots"], cuts.sequence_indices(), strict=True):
        sequence = None if index is None else cuts.sequences[index]
        detected: dict[str, Any] = {
            key: shot[key] for key in ("start", "end", "boundary", "breaking_distance")
        }
        detected |= {key: shot[key] for key in ("gap", "joined_by_hand") if shot[key]}
        if sequence and sequence is not previous:
            detected["opens"] = {
                "boundary_by_hand": sequence.boundary_by_hand,
                "name_by_hand": sequence.name_by_hand,
                "name_repeats": bool(previous and previous.name == sequence.name),
            }
        if damage := damaged.touching(clip.shot):
            detected["damage"] = plain(damage)
        visible = _visible(clip, sequence.name if sequence else "", warn)
        table.writerow([*visible, _packed(detected), sources[shot["media"]], seal])
        previous, seal = sequence, ""
    # Excel needs a byte-order mark to see UTF-8, and simple scripts trip over one.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")
