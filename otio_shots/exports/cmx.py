"""What the two kinds of CMX 3600 list share: the heading, the columns, and parts of 999 events."""

import os
from collections.abc import Callable
from pathlib import Path

from otio_shots.exports.text import Warn, one_line
from otio_shots.outputs import BLANK_SEAL
from otio_shots.timecode import format_timecode, frames_in_a_day, nominal_rate
from otio_shots.timeline.cutlist import CutList

MAX_EVENTS = 999


def is_part(path: Path, number: int) -> bool:
    """Tell that part of a longer list from a whole list which someone gave a name like `film.part2.edl`."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):  # noqa: PTH113
        return False
    with path.open("rb") as file:
        return f" (part {number} of ".encode() in file.readline(2**16)


def record_clock(cuts: CutList, warn: Warn) -> Callable[[int], str]:
    """Return the function from a frame of the timeline to its record timecode."""
    day = frames_in_a_day(cuts.rate, cuts.drop_frame)
    start = cuts.start_timecode % day
    if cuts.frames >= day:
        raise ValueError("an EDL cannot be 24 hours or longer")
    if start + cuts.frames >= day:
        warn("record timecode cannot pass midnight, so it starts at 00:00:00:00")
        start = 0
    if nominal_rate(cuts.rate) not in (24, 25, 30, 48, 50, 60):
        warn(f"few programs read timecode at {float(cuts.rate):.5g} frames a second")
    return lambda frame: format_timecode(start + frame, cuts.rate, cuts.drop_frame)


def event(reel: str, channels: str, *timecodes: str) -> str:
    """Return the line of a cut, less its number."""
    return f"{reel:<8} {channels:<5} C        {' '.join(timecodes)}"


def in_parts(cuts: CutList, events: list[list[str]], warn: Warn) -> list[bytes]:
    """Number the events, each given as its lines. Every part keeps the record times of the whole."""
    title, starts = one_line(cuts.name, warn), range(0, max(len(events), 1), MAX_EVENTS)
    parts = []
    for part, start in enumerate(starts, 1):
        lines = [
            f"TITLE: {title}" + (f" (part {part} of {len(starts)})" if len(starts) > 1 else ""),
            f"FCM: {'DROP' if cuts.drop_frame else 'NON-DROP'} FRAME",
        ]
        for number, (first, *rest) in enumerate(events[start : start + MAX_EVENTS], 1):
            lines += ["", f"{number:03d}  {first}", *rest]
        if events:
            # Readers take a comment only as part of an event.
            lines.append(f"* {BLANK_SEAL}")
        else:
            lines[0] += f" {BLANK_SEAL}"
        parts.append("\n".join([*lines, ""]).encode())
    return parts
