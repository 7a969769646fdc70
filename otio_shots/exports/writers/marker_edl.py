"""The EDL from which Resolve imports timeline markers: a one-frame event for each sequence."""

from otio_shots.exports.cmx import event, in_parts, record_clock
from otio_shots.exports.text import NOT_ONE_LINE, Warn, without
from otio_shots.timeline.cutlist import CutList


def render(cuts: CutList, warn: Warn) -> list[bytes]:
    record = record_clock(cuts, warn)
    events = []
    for sequence in cuts.sequences:
        times = record(sequence.start), record(sequence.start + 1)
        name = without(f"{NOT_ONE_LINE}|", sequence.name, warn)
        # The note before the first bar stays empty, so that no name can pass for an event.
        marker = f" |C:ResolveColorBlue |M:{name} |D:{sequence.end - sequence.start}"
        events.append([event("001", "V", *times, *times), marker])
    return in_parts(cuts, events, warn)
