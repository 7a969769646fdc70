"""The events of a stream, as the dictionaries that become its JSON lines."""

from typing import Any, NamedTuple

from otio_shots.pipeline import Finding
from otio_shots.timecode import format_timecode
from otio_shots.values import Boundary, Damage, Media, Shot

type Event = dict[str, Any]

SCHEMA_VERSION = 1


class Notice(NamedTuple):
    """An event before its frame is put into seconds and timecode."""

    name: str
    frame: int
    details: dict[str, Any]


def event(notice: Notice, media: Media) -> Event:
    return {
        "event": notice.name,
        "frame": notice.frame,
        "seconds": round(float(notice.frame / media.rate), 6),
        "timecode": format_timecode(media.start_timecode + notice.frame, media.rate, media.drop_frame),
        **notice.details,
    }


def started(frame: int, name: str, media: Media) -> Notice:
    facts = {"source": name, "rate": str(media.rate), "width": media.width, "height": media.height}
    return Notice("start", frame, {"version": SCHEMA_VERSION, **facts})


def gap(frame: int, reason: str, seconds: float) -> Notice:
    return Notice("gap", frame, {"reason": reason, "gap_seconds": round(seconds, 3)})


def found(finding: Finding | Damage) -> Notice:
    if isinstance(finding, Boundary):
        extent = {"kind": finding.kind, "first": finding.first, "last": finding.last}
        return Notice("boundary", finding.frame, extent | {"confidence": round(float(finding.confidence), 4)})
    span = {"start": finding.start, "end": finding.end}
    if isinstance(finding, Shot):
        return Notice("shot", finding.start, span | {"black": bool(finding.black)})
    if isinstance(finding, Damage):
        return Notice("damage", finding.start, span | {"reason": finding.reason})
    return Notice("sequence", finding.start, span | {"name": finding.name, "provisional": True})
