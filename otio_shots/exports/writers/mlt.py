"""MLT XML, for Shotcut and melt. Its frames count from 0 at the project's rate, and `out` is inclusive."""

from fractions import Fraction

from otio_shots.exports.markup import fill
from otio_shots.exports.placement import gaps_before, rescaled, source_span, warn_of_unknown_sizes
from otio_shots.exports.text import Warn
from otio_shots.timeline.appearance import media_name, upright
from otio_shots.timeline.cutlist import Clip, CutList
from otio_shots.timeline.locations import beside
from otio_shots.values import Media


def _producer(media: Media, cuts: CutList, warn: Warn) -> dict[str, object]:
    """Return the properties that open the media. MLT's FFmpeg producer cannot seek in an image sequence."""
    if not (images := media.images):
        if "\\?" in media.path:
            warn(f"MLT ends a path at '\\?', so it will not find {media.path}; rename or relink it")
        return {"resource": media.path, "mlt_service": "avformat"}
    if images.suffix.lower().endswith((".dpx", ".exr")):
        warn(f"MLT reads image sequences with Qt, which may lack a plugin for {media_name(media)}")
    if cuts.damage:
        warn("MLT closes the gap that a missing image leaves, so the cuts after it will be late")
    before, after = (text.replace("%", "%%") for text in (beside(media.path, images.prefix), images.suffix))
    return {
        "resource": f"{before}%0{images.padding or 1}d{after}?begin={images.first}",
        "mlt_service": "qimage",
        "ttl": max(rescaled(images.step, media.rate, cuts.rate), 1),
        "shotcut_sequence": 1,
    }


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
        producers={media.path: _producer(media, cuts, warn) for media in cuts.sources},
        lengths={media.path: rescaled(media.frames, media.rate, cuts.rate) for media in cuts.sources},
    )
