"""Final Cut Pro 7 XML, for Premiere and Resolve. Its `in` and `out` count from the media's first frame."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from otio_shots.exports.markup import fill
from otio_shots.exports.placement import rescaled, source_span, warn_of_image_sequences, warn_of_unknown_sizes
from otio_shots.exports.text import Warn
from otio_shots.timecode import format_timecode, nominal_rate
from otio_shots.timeline.appearance import setup_colours, upright
from otio_shots.timeline.cutlist import Clip, CutList
from otio_shots.timeline.locations import pure_path, to_url
from otio_shots.values import Media

_PREMIERE_LABELS = {"ORANGE": "Mango", "GREEN": "Forest", "CYAN": "Caribbean", "PINK": "Rose"}


class _Item(NamedTuple):
    """A shot. `links` has, for each of its channels, its number among the clips of that audio track."""

    number: int
    clip: Clip
    file: int
    defines_file: bool
    span: tuple[int, int]
    label: str | None
    links: list[int]


def _stereo_sides(media: Media) -> list[int | None]:
    """Return for each channel its side of a stereo pair, or None: every channel is a track."""
    return [
        side if stream.channels == 2 else None for stream in media.audio for side in range(stream.channels)
    ]


def _pixel_aspect(media: Media) -> str | None:
    """Return the format's name for the shape of the pixels, if it has one."""
    width, height, aspect = upright(media)
    if aspect == 1:
        return "square"
    if width in (704, 720) and height in (480, 486, 576):
        return "PAL-601" if height == 576 else "NTSC-601"
    return {Fraction(4, 3): "HD-(1440x1080)", Fraction(3, 2): "HD-(1280x1080)"}.get(aspect)


def _items(cuts: CutList, sides: dict[str, list[int | None]]) -> list[_Item]:
    files: dict[str, int] = {}
    on_track: Counter[int] = Counter()
    items = []
    for number, (clip, colour) in enumerate(zip(cuts.clips, setup_colours(cuts), strict=True), 1):
        is_new = clip.media.path not in files
        file = files.setdefault(clip.media.path, len(files) + 1)
        tracks = range(len(sides[clip.media.path]))
        on_track.update(tracks)
        label = colour and _PREMIERE_LABELS.get(colour, colour.capitalize())
        links = [on_track[track] for track in tracks]
        items.append(_Item(number, clip, file, is_new, source_span(clip, cuts.rate), label, links))
    return items


def render(cuts: CutList, warn: Warn) -> bytes:
    warn_of_unknown_sizes(cuts, warn)
    warn_of_image_sequences(cuts, warn)
    for rate in {cuts.rate, *(media.rate for media in cuts.sources)}:
        if rate not in (nominal_rate(rate), nominal_rate(rate) * Fraction(1000, 1001)):
            warn(f"this format has no rate of {float(rate):.5g}; at {nominal_rate(rate)} the cuts will drift")
    if not all(map(_pixel_aspect, cuts.sources)):
        warn("this format has no name for the media's pixel aspect; set it in the editor")
    sides = {media.path: _stereo_sides(media) for media in cuts.sources}
    return fill(
        "xmeml.xml",
        warn,
        cuts=cuts,
        items=_items(cuts, sides),
        track_sides=max(sides.values(), key=len),
        lengths={media.path: rescaled(media.frames, media.rate, cuts.rate) for media in cuts.sources},
        is_ntsc=lambda rate: rate.denominator == 1001,
        file_name=lambda path: pure_path(path).name,
        format_timecode=format_timecode,
        nominal_rate=nominal_rate,
        pixel_aspect=_pixel_aspect,
        to_url=to_url,
        upright=upright,
    )
