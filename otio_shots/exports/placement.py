"""What several writers need to know of where things lie."""

from collections import defaultdict
from fractions import Fraction
from itertools import pairwise, starmap

from otio_shots.exports.text import Warn
from otio_shots.timeline.appearance import ASSUMED_SIZE, media_name
from otio_shots.timeline.cutlist import Clip, CutList, SequenceMark, follows, ranges_holding


def rescaled(frames: int, rate: Fraction, to: Fraction) -> int:
    return frames if rate is to else round(frames * to / rate)


def source_span(clip: Clip, rate: Fraction) -> tuple[int, int]:
    """Return the clip's range of its media in frames of the timeline, as most formats count it."""
    start = rescaled(clip.shot.start, clip.media.rate, rate)
    return start, start + clip.end - clip.start


def gaps_before(clips: list[Clip] | tuple[Clip, ...]) -> list[int]:
    return [clip.start - end for clip, end in zip(clips, [0, *(clip.end for clip in clips)], strict=False)]


def sequences_by_clip(cuts: CutList) -> dict[int, list[tuple[int, SequenceMark]]]:
    """Return the sequences that start on each clip, with their frame. One in a gap moves to the next clip."""
    reaches = [
        (clip.start - gap, clip.end) for clip, gap in zip(cuts.clips, gaps_before(cuts.clips), strict=True)
    ]
    found = defaultdict(list)
    indices = ranges_holding((sequence.start for sequence in cuts.sequences), reaches)
    for sequence, index in zip(cuts.sequences, indices, strict=True):
        if index is not None:
            found[index].append((max(sequence.start, cuts.clips[index].start), sequence))
    return dict(found)


def chapters(cuts: CutList, warn: Warn) -> list[tuple[int, int, str]]:
    """Return the sequences in frames of the video that chapters go with.

    That is the source where the timeline is a stretch of it, and else the timeline as it would be rendered.
    """
    if not cuts.sequences:
        warn("the timeline has no sequences, so there are no chapters")
    is_stretch = cuts.follows_media and all(starmap(follows, pairwise(cuts.clips)))
    offset = cuts.clips[0].shot.start if is_stretch else 0
    return [(sequence.start + offset, sequence.end + offset, sequence.name) for sequence in cuts.sequences]


def warn_of_image_sequences(cuts: CutList, warn: Warn) -> None:
    for media in cuts.sources:
        if media.images:
            warn(
                f"this format has no image sequences, so it names the first image of {media_name(media)}; "
                "import the sequence in the editor and relink to it"
            )


def warn_of_unknown_sizes(cuts: CutList, warn: Warn) -> None:
    if not all(media.width and media.height for media in cuts.sources):
        warn("the timeline does not give the picture's size, so {}x{} is assumed".format(*ASSUMED_SIZE))
