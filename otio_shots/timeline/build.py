"""From a detection or a cut list to a timeline."""

from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

import opentimelineio as otio

from otio_shots.timeline import vendors
from otio_shots.timeline.appearance import MARKER_COLOURS, setup_colours
from otio_shots.timeline.cutlist import Clip, CutList, from_detection, ranges_holding
from otio_shots.timeline.locations import as_text
from otio_shots.timeline.references import holdable, reference_to, time_range
from otio_shots.timeline.stored import FORMAT_VERSION, KEY, as_json, finite_or_none, plain
from otio_shots.values import Detection, Media


def _marker(name: str, span: otio.opentime.TimeRange, role: str, **ours: object) -> otio.schema.Marker:
    name = as_text(name)
    metadata = {KEY: {"role": role, **ours}} | vendors.for_marker(name)
    # Kdenlive shows the comment, and not the name.
    return otio.schema.Marker(name, span, MARKER_COLOURS[role], metadata, comment=name)


def _source_range(clip: Clip, start: int, end: int) -> otio.opentime.TimeRange:
    return time_range(clip.media.start_timecode + start, clip.media.start_timecode + end, clip.media.rate)


def _clip(clip: Clip, metadata: vendors.Metadata) -> otio.schema.Clip:
    # OTIO takes nested metadata eight times as fast from JSON as from Python.
    fields = {"name": as_text(clip.name), "metadata": metadata, "active_media_reference_key": "DEFAULT_MEDIA"}
    item = otio.core.deserialize_json_from_string(
        as_json({"OTIO_SCHEMA": "Clip.2", "media_references": {}} | fields)
    )
    item.media_reference = reference_to(clip.media)
    item.source_range = _source_range(clip, clip.shot.start, clip.shot.end)
    return item


def _video_clip(link: int, clip: Clip, colour: str | None) -> otio.schema.Clip:
    shot = clip.shot
    ours = {
        "boundary": plain(shot.boundary),
        "black": shot.black,
        "setup": shot.setup,
        "breaking_distance": finite_or_none(shot.breaking_distance),
    }
    item = _clip(clip, {KEY: ours} | (vendors.for_video_clip(link) if clip.media.audio else {}))
    if colour:
        item.color = getattr(otio.core.Color, colour)
    for marker in clip.markers:
        item.markers.append(_marker(marker.name, _source_range(clip, marker.start, marker.end), marker.role))
    return item


def _with_gaps(placed: Iterable[tuple[Clip, otio.schema.Clip]], rate: Fraction) -> list[otio.core.Item]:
    items, position = [], 0
    for clip, item in placed:
        if clip.start > position:
            items.append(otio.schema.Gap(source_range=time_range(0, clip.start - position, rate)))
        items.append(item)
        position = clip.end
    return items


def _audio_track(cuts: CutList, index: int) -> otio.schema.Track:
    placed = [
        (clip, _clip(clip, vendors.for_audio_clip(link, clip.media.audio, index)))
        for link, clip in enumerate(cuts.clips, 1)
        if index < len(clip.media.audio)
    ]
    return otio.schema.Track(
        f"Audio {index + 1}",
        _with_gaps(placed, cuts.rate),
        kind=otio.schema.TrackKind.Audio,
        metadata=vendors.for_audio_track(placed[0][0].media.audio[index]),
    )


def opening_frames(cuts: CutList) -> list[int | None]:
    """Return for each sequence the frame of the media at which the clip under its start begins."""
    spans = [(clip.start, clip.end) for clip in cuts.clips]
    indices = ranges_holding((sequence.start for sequence in cuts.sequences), spans)
    return [None if index is None else cuts.clips[index].shot.start for index in indices]


def mark_sequences(timeline: otio.schema.Timeline, cuts: CutList) -> None:
    """Replace the timeline's sequences and threshold with those of its cut list."""
    timeline.tracks.markers[:] = [
        _marker(
            sequence.name,
            time_range(sequence.start, sequence.end, cuts.rate),
            "sequence",
            boundary_by_hand=sequence.boundary_by_hand,
            name_by_hand=sequence.name_by_hand,
        )
        for sequence in cuts.sequences
    ]
    ours = timeline.metadata.setdefault(KEY, {"version": FORMAT_VERSION})
    ours["sequence_threshold"] = cuts.sequence_threshold
    # These show later which markers someone has moved, added or removed in an editor.
    ours["sequence_starts"] = [frame for frame in opening_frames(cuts) if frame is not None]
    ours["joined_by_hand"] = [clip.shot.start for clip in cuts.clips if clip.joined_by_hand]


def _stored(media: Media) -> vendors.Metadata:
    """The numbering of images is left to the references."""
    reel = media.reel and as_text(media.reel)
    facts: vendors.Metadata = plain(replace(media, path=holdable(media.path), reel=reel))
    del facts["images"]
    return facts


def build_timeline(cuts: CutList) -> otio.schema.Timeline:
    """Return a video track, a linked audio track for each stream, and a marker for each sequence."""
    ours = {
        "version": FORMAT_VERSION,
        "drop_frame": cuts.drop_frame,
        "media": [_stored(media) for media in cuts.sources],
        "damage": plain(cuts.damage),
    }
    timeline = otio.schema.Timeline(
        as_text(cuts.name),
        global_start_time=otio.opentime.RationalTime(cuts.start_timecode, float(cuts.rate)),
        metadata={KEY: ours} | vendors.for_timeline(),
    )
    timeline.tracks.metadata.update(vendors.for_stack(cuts))
    coloured = enumerate(zip(cuts.clips, setup_colours(cuts), strict=True), 1)
    placed = ((clip, _video_clip(link, clip, colour)) for link, (clip, colour) in coloured)
    timeline.tracks.append(otio.schema.Track("Video 1", _with_gaps(placed, cuts.rate)))
    for index in range(max(len(media.audio) for media in cuts.sources)):
        timeline.tracks.append(_audio_track(cuts, index))
    mark_sequences(timeline, cuts)
    return timeline


def to_timeline(detection: Detection) -> otio.schema.Timeline:
    """Return a timeline with a clip for each shot, its sound, and a marker for each sequence."""
    return build_timeline(from_detection(detection))
