"""A CMX 3600 edit decision list: an event for each shot, and a locator for each sequence."""

import re

from otio_shots.exports.cmx import event, in_parts, record_clock
from otio_shots.exports.placement import sequences_by_clip
from otio_shots.exports.text import Warn, one_line
from otio_shots.timecode import format_timecode, frames_in_a_day
from otio_shots.timeline.appearance import MARKER_COLOURS, media_name
from otio_shots.timeline.cutlist import CutList
from otio_shots.timeline.locations import beside
from otio_shots.values import Media


def _reel(media: Media, warn: Warn) -> str:
    """AX says that there is no reel, and editors then go by the clip's name."""
    reel = re.sub(r"[^A-Za-z0-9_]", "_", media.reel or "AX")[:8]
    if reel.upper() in ("BL", "BLK", "BLACK", "BARS"):  # These name generators.
        reel += "_"
    if media.reel and reel != media.reel:
        warn(f"a reel has up to 8 letters and digits, so {media.reel!r} became {reel!r}")
    return reel


def _source(media: Media, warn: Warn) -> tuple[str, str, list[str]]:
    """Return the reel, the channels, and the lines under each event."""
    channels = sum(stream.channels for stream in media.audio)
    if channels > 4:
        warn(f"an EDL has 4 audio channels, and the media has {channels}")
    further = ["AUD  " + "    ".join(map(str, range(3, min(channels, 4) + 1)))] if channels > 2 else []
    names = [
        f"* FROM CLIP NAME: {one_line(media_name(media), warn)}",
        f"* FROM CLIP: {one_line(beside(media.path, media_name(media)), warn)}",
    ]
    return _reel(media, warn), ("V", "B", "AA/V")[min(channels, 2)], further + names


def render(cuts: CutList, warn: Warn) -> list[bytes]:
    record, sequences = record_clock(cuts, warn), sequences_by_clip(cuts)
    sources = {media.path: _source(media, warn) for media in cuts.sources}
    if any(media.rate != cuts.rate for media in cuts.sources):
        warn("an EDL has one frame rate; source timecodes at another will not conform")
    events = []
    for index, clip in enumerate(cuts.clips):
        media = clip.media
        reel, channels, lines = sources[media.path]
        source_in, source_out = (
            format_timecode(media.start_timecode + frame, media.rate, media.drop_frame)
            for frame in (clip.shot.start, clip.shot.end)
        )
        day = frames_in_a_day(media.rate, media.drop_frame)
        if (media.start_timecode + clip.shot.start) // day != (media.start_timecode + clip.shot.end) // day:
            warn(f"the source timecode of {clip.name!r} passes midnight, which some programs refuse")
        locators = [(frame, "sequence", sequence.name) for frame, sequence in sequences.get(index, ())]
        locators += [
            (min(clip.start + marker.start - clip.shot.start, clip.end - 1), marker.role, marker.name)
            for marker in clip.markers
        ]
        events.append(
            [
                event(reel, channels, source_in, source_out, record(clip.start), record(clip.end)),
                *lines,
                *(
                    f"* LOC: {record(frame)} {MARKER_COLOURS[role]:<7} {one_line(name, warn)}"
                    for frame, role, name in locators
                ),
            ]
        )
    return in_parts(cuts, events, warn)
