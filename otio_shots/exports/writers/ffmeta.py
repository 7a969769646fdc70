"""FFmpeg's metadata file, with a chapter for each sequence."""

import re

from otio_shots.exports.placement import chapters
from otio_shots.exports.text import NOT_TEXT, Warn, without
from otio_shots.outputs import BLANK_SEAL
from otio_shots.timeline.cutlist import CutList


def _escaped(name: str, warn: Warn) -> str:
    text = re.sub(r"[=;#\\\r\n]", r"\\\g<0>", without(NOT_TEXT, name, warn))
    # FFmpeg joins a line that ends in a backslash to the next, even if that backslash is escaped.
    return f"{text} " if text.endswith("\\") else text


def render(cuts: CutList, warn: Warn) -> bytes:
    lines = [";FFMETADATA1", f";{BLANK_SEAL}"]
    for start, end, name in chapters(cuts, warn):
        lines += [
            "[CHAPTER]",
            f"TIMEBASE={cuts.rate.denominator}/{cuts.rate.numerator}",
            f"START={start}",
            f"END={end}",
            f"title={_escaped(name, warn)}",
        ]
    return "\n".join([*lines, ""]).encode()
