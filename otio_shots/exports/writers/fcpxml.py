"""FCPXML, for Final Cut Pro. It has no markers on a timeline, so a sequence is a chapter marker on its
first clip and a keyword on all of them.
"""

from fractions import Fraction
from typing import NamedTuple

from otio_shots.exports.markup import fill
from otio_shots.exports.placement import (
    gaps_before,
    sequences_by_clip,
    warn_of_image_sequences,
    warn_of_unknown_sizes,
)
from otio_shots.exports.text import Warn, without
from otio_shots.timeline.appearance import setup_colours, upright
from otio_shots.timeline.cutlist import Clip, CutList
from otio_shots.timeline.locations import pure_path, to_url
from otio_shots.values import Media

_AUDIO_RATES = (32000, 44100, 48000, 88200, 96000, 176400, 192000)


class _Item(NamedTuple):
    """A shot. `chapters` has the frame of the media and the name of each sequence that starts on it."""

    clip: Clip
    gap: int
    keywords: str
    chapters: list[tuple[int, str]]


def _seconds(frames: int, rate: Fraction) -> str:
    """Return a time as a whole number of frame durations, which is all that Final Cut accepts."""
    return f"{frames * rate.denominator}/{rate.numerator}s" if frames else "0s"


def _origin(media: Media) -> int:
    """Final Cut does not read Sony's timecode stream, and takes such a file to start at 0."""
    return 0 if "rtmd" in (media.timecode_source or "") else media.start_timecode


def _items(cuts: CutList, warn: Warn) -> list[_Item]:
    starting, items = sequences_by_clip(cuts), []
    # Commas part keywords.
    names = [without(",", sequence.name, warn) for sequence in cuts.sequences]
    columns = cuts.clips, gaps_before(cuts.clips), cuts.sequence_indices(), setup_colours(cuts)
    for index, (clip, gap, sequence, recurs) in enumerate(zip(*columns, strict=True)):
        keywords = [] if sequence is None else [names[sequence]]
        keywords += [f"Set-up {clip.shot.setup}"] if recurs else []
        chapters = [
            (clip.shot.start + int((frame - clip.start) * clip.media.rate / cuts.rate), mark.name)
            for frame, mark in starting.get(index, ())
        ]
        items.append(_Item(clip, gap, ", ".join(filter(None, keywords)), chapters))
    return items


def render(cuts: CutList, warn: Warn) -> bytes:
    warn_of_unknown_sizes(cuts, warn)
    warn_of_image_sequences(cuts, warn)
    sample_rates = (stream.sample_rate for media in cuts.sources for stream in media.audio)
    return fill(
        "fcpxml.xml",
        warn,
        cuts=cuts,
        # Final Cut refuses these in the name of an event or a project.
        project=without("/\r\n", cuts.name, warn),
        items=_items(cuts, warn),
        numbers={media.path: number for number, media in enumerate(cuts.sources, 1)},
        audio_rate=f"{next((rate for rate in sample_rates if rate in _AUDIO_RATES), 48000) / 1000:g}k",
        stem=lambda path: pure_path(path).stem,
        origin=_origin,
        seconds=_seconds,
        to_url=to_url,
        upright=upright,
    )
