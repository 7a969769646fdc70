"""MLT XML, for Shotcut and melt. Its frames count from 0 at the project's rate, and `out` is inclusive."""

from fractions import Fraction

from otio_shots.exports.markup import fill
from otio_shots.exports.placement import gaps_before, rescaled, source_span, warn_of_unknown_sizes
from otio_shots.exports.text import Warn
from otio_shots.timeline.appearance import upright
from otio_shots.timeline.cutlist import Clip, CutList


def _track(cuts: CutList, stream: int) -> list[tuple[Clip, int, tuple[int, int]]]:
    """The first track has the picture and the first audio stream; each further stream has its own."""
    clips = [clip for clip in cuts.clips if stream == 0 or stream < len(clip.media.audio)]
    return list(zip(clips, gaps_before(clips), (source_span(clip, cuts.rate) for clip in clips), strict=True))


def render(cuts: CutList, warn: Warn) -> bytes:
    warn_of_unknown_sizes(cuts, warn)
    width, height, aspect = upright(cuts.clips[0].media)
    return fill(
        "mlt.xml",
        warn,
        cuts=cuts,
        width=width,
        height=height,
        pixel=aspect,
        display=Fraction(width, height) * aspect,
        tracks=[
            _track(cuts, stream) for stream in range(max(len(media.audio) for media in cuts.sources) or 1)
        ],
        lengths={media.path: rescaled(media.frames, media.rate, cuts.rate) for media in cuts.sources},
    )
