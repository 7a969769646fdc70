"""From a `Detection` to a timeline."""

import math
from dataclasses import asdict
from pathlib import Path
from typing import Any

import opentimelineio as otio

from otio_shots.values import Detection, Media, Shot

KEY = "otio_shots"
FORMAT_VERSION = 1


def _as_text(name: str) -> str:
    """Replace the bytes of a file name that are not Unicode, which OTIO cannot hold."""
    return name.encode(errors="replace").decode()


def _range(start: int, end: int, media: Media) -> otio.opentime.TimeRange:
    rate = float(media.rate)
    return otio.opentime.TimeRange(
        otio.opentime.RationalTime(start, rate), otio.opentime.RationalTime(end - start, rate)
    )


def _source_range(start: int, end: int, media: Media) -> otio.opentime.TimeRange:
    return _range(media.start_timecode + start, media.start_timecode + end, media)


def _marker(name: str, span: otio.opentime.TimeRange, colour: str, role: str) -> otio.schema.Marker:
    return otio.schema.Marker(name, span, colour, {KEY: {"role": role}}, comment=name)


def _clip(number: int, shot: Shot, media: Media) -> otio.schema.Clip:
    path = Path(media.path)
    url = media.path if _as_text(media.path) == media.path else path.as_uri()
    reference = otio.schema.ExternalReference(url, _source_range(0, media.frames, media))
    reference.name = _as_text(path.name)
    return otio.schema.Clip(f"Shot {number:03d}", reference, _source_range(shot.start, shot.end, media))


def _video_clip(number: int, shot: Shot, media: Media) -> otio.schema.Clip:
    clip = _clip(number, shot, media)
    boundary = shot.boundary
    clip.metadata[KEY] = {
        "boundary": boundary and asdict(boundary),
        "black": shot.black,
        "setup": shot.setup,
        "breaking_distance": shot.breaking_distance if math.isfinite(shot.breaking_distance) else None,
    }
    if boundary and boundary.kind != "cut":
        span = _source_range(shot.start, min(max(boundary.last, shot.start) + 1, shot.end), media)
        clip.markers.append(_marker(boundary.kind.capitalize(), span, "YELLOW", "transition"))
    return clip


def _media_metadata(media: Media) -> dict[str, Any]:
    facts = asdict(media) | {"rate": str(media.rate), "pixel_aspect": str(media.pixel_aspect)}
    del facts["path"]
    return facts


def to_timeline(detection: Detection) -> otio.schema.Timeline:
    """Return a timeline with a clip for each shot, its sound, and a marker for each sequence."""
    media, shots = detection.media, list(enumerate(detection.shots, 1))
    timeline = otio.schema.Timeline(
        _as_text(Path(media.path).name), global_start_time=_source_range(0, 0, media).start_time
    )
    timeline.metadata[KEY] = {
        "version": FORMAT_VERSION,
        "media": _media_metadata(media),
        "sequence_threshold": detection.sequence_threshold,
        "damage": [asdict(damage) for damage in detection.damage],
    }
    timeline.tracks.append(otio.schema.Track("Video 1", [_video_clip(*shot, media) for shot in shots]))
    for number in range(1, len(media.audio) + 1):
        clips = [_clip(*shot, media) for shot in shots]
        timeline.tracks.append(otio.schema.Track(f"Audio {number}", clips, kind=otio.schema.TrackKind.Audio))
    origin, end = detection.shots[0].start, detection.shots[-1].end
    for sequence in detection.sequences:
        span = _range(sequence.start - origin, sequence.end - origin, media)
        timeline.tracks.markers.append(_marker(sequence.name, span, "BLUE", "sequence"))
    for damage in detection.damage:
        # Marked on the clip, because programs take each marker of the stack for a sequence.
        first = min(damage.start, end - 1)
        clip = next(
            clip for clip, (_, shot) in zip(timeline.tracks[0], shots, strict=True) if first < shot.end
        )
        span = _source_range(first, min(damage.end, end), media)
        clip.markers.append(_marker(f"Damaged: {damage.reason}", span, "RED", "damage"))
    return timeline
