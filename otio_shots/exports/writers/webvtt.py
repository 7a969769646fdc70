"""WebVTT, with a chapter cue for each sequence."""

import html
import math
from fractions import Fraction

from otio_shots.exports.placement import chapters
from otio_shots.exports.text import Warn, one_line
from otio_shots.outputs import BLANK_SEAL
from otio_shots.timeline.cutlist import CutList


def _timestamp(frame: int, rate: Fraction) -> str:
    # Rounded up, or a player that seeks there would show the frame before.
    seconds, milliseconds = divmod(math.ceil(1000 * frame / rate), 1000)
    return f"{seconds // 3600:02d}:{seconds // 60 % 60:02d}:{seconds % 60:02d}.{milliseconds:03d}"


def render(cuts: CutList, warn: Warn) -> bytes:
    blocks = ["WEBVTT", f"NOTE {BLANK_SEAL}"]
    for number, (start, end, name) in enumerate(chapters(cuts, warn), 1):
        text = html.escape(one_line(name, warn), quote=False)
        blocks.append(f"{number}\n{_timestamp(start, cuts.rate)} --> {_timestamp(end, cuts.rate)}\n{text}")
    return ("\n\n".join(blocks) + "\n").encode()
