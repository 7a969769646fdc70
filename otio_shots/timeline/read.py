"""From any timeline to a cut list: ours, ours after editing, or one that has none of our metadata."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

import opentimelineio as otio

from otio_shots.errors import InputError
from otio_shots.timecode import frames_in_a_day
from otio_shots.timeline.build import opening_frames
from otio_shots.timeline.cutlist import (
    Clip,
    CutList,
    DamageMap,
    Marker,
    SequenceMark,
    is_numbered_name,
    our_markers,
)
from otio_shots.timeline.flatten import Flattener, Piece, frames_in, is_audio, played_range
from otio_shots.timeline.references import path_of
from otio_shots.timeline.rows import check_cuts, opening_at
from otio_shots.timeline.sources import exact_rate, find_sources, looks_drop_frame
from otio_shots.timeline.stored import FORMAT_VERSION, KEY, MAX_CLIPS, check_range, check_version, typed
from otio_shots.values import Boundary, Damage, Media, Shot


@dataclass(frozen=True)
class _OfTimeline:
    media: list[Media] = field(default_factory=list)
    drop_frame: bool | None = None
    sequence_threshold: float | None = None
    sequence_starts: list[int] | None = None
    joined_by_hand: tuple[int, ...] = ()
    damage: tuple[Damage, ...] = ()


@dataclass(frozen=True)
class _OfClip:
    boundary: Boundary | None = None
    black: bool = False
    setup: int | None = None
    breaking_distance: float | None = 0.0


@dataclass(frozen=True)
class _OfMarker:
    role: str = "note"
    boundary_by_hand: bool = False
    name_by_hand: bool = False


def _builtin(value: Any) -> Any:
    if isinstance(value, otio._otio.AnyDictionary):
        return {key: _builtin(value[key]) for key in value}
    return [_builtin(item) for item in value] if isinstance(value, otio._otio.AnyVector) else value


def _ours[T](owner: otio.core.SerializableObjectWithMetadata, kind: type[T]) -> T:
    try:
        return typed(_builtin(owner.metadata.get(KEY, {})), kind)
    except ValueError as error:
        raise ValueError(f"the {KEY} metadata of {owner.name!r} is damaged: {error}") from None


def _media_frame(time: otio.opentime.RationalTime, media: Media, skipped: float = 0) -> int:
    frame = round(frames_in(time, float(media.rate)) + skipped) - media.start_timecode
    # Editors start again at midnight; our own ranges count on.
    after_midnight = frame + frames_in_a_day(media.rate, media.drop_frame) if frame < 0 else frame
    return after_midnight if after_midnight < media.frames else frame


def _notes_on(item: otio.schema.Clip, media: Media, shot: Shot) -> list[Marker]:
    notes = []
    for marker in item.markers:
        start = _media_frame(marker.marked_range.start_time, media)
        end = start + max(round(frames_in(marker.marked_range.duration, float(media.rate))), 1)
        if _ours(marker, _OfMarker).role == "note" and shot.start <= start < shot.end:
            notes.append(Marker(marker.name or marker.comment, start, min(end, shot.end), "note"))
    return notes


def _clips(
    pieces: list[Piece], sources: dict[str, Media], rate: Fraction, damage: DamageMap, notes: dict[str, None]
) -> list[Clip]:
    clips: list[Clip] = []
    previous = None
    for piece in pieces:
        item, start, end = piece.clip, round(piece.start), round(piece.end)
        if start == end:
            continue
        media, ours = sources[path_of(item.media_reference)], _ours(item, _OfClip)
        scale = float(media.rate) / float(rate)
        first = _media_frame(played_range(item).start_time, media, (piece.start - piece.origin) * scale)
        last = first + max(end - start if scale == 1 else round((piece.end - piece.start) * scale), 1)
        if 0 <= first < media.frames < last:
            # Slow motion does this, and so does rounding between two rates.
            if missing := int((last - media.frames) / scale):
                notes["clips that ran past the end of their media were shortened"] = None
            last, end = media.frames, max(end - missing, start + 1)
        distance = math.inf if ours.breaking_distance is None else ours.breaking_distance
        # A clip that was cut in two has the same metadata on both halves.
        second_half = ours == previous and (not ours.boundary or ours.boundary.frame != first)
        boundary = opening_at(first, ours.boundary, is_first=not clips)
        shot = Shot(first, last, boundary, ours.black, 0.0 if second_half else distance, ours.setup)
        markers = (*our_markers(shot, damage), *_notes_on(item, media, shot))
        clips.append(Clip(item.name, media, shot, start, end, markers))
        previous = ours
    return clips


def _sequences(timeline: otio.schema.Timeline, cuts: CutList) -> tuple[SequenceMark, ...]:
    """A point marker, as editors set them, lasts until the next one."""
    found = {}
    for marker in timeline.tracks.markers:
        span, ours, name = marker.marked_range, _ours(marker, _OfMarker), marker.name or marker.comment
        start, length = (
            round(frames_in(time, float(cuts.rate))) for time in (span.start_time, span.duration)
        )
        if start >= max(cuts.frames, cuts.start_timecode):
            start -= cuts.start_timecode
        end = start + length if length > 1 else cuts.frames
        if start < cuts.frames and end > 0:
            renamed = ours.name_by_hand or not is_numbered_name(name)
            found[max(start, 0)] = SequenceMark(max(start, 0), end, name, ours.boundary_by_hand, renamed)
    starts = sorted(found)
    return tuple(
        replace(found[start], end=min(found[start].end, following))
        for start, following in zip(starts, [*starts[1:], cuts.frames], strict=False)
    )


def _with_hand_edits(cuts: CutList, written: set[int], joined: tuple[int, ...]) -> CutList:
    """Flag the sequence boundaries that differ from those we wrote. Both sets are of frames of the media."""
    openings = opening_frames(cuts)
    removed = written.union(joined).difference(openings)
    sequences = tuple(
        replace(sequence, boundary_by_hand=True) if opening not in written and sequence.start else sequence
        for sequence, opening in zip(cuts.sequences, openings, strict=True)
    )
    clips = tuple(
        replace(clip, joined_by_hand=True) if clip.shot.start in removed and clip.start else clip
        for clip in cuts.clips
    )
    return replace(cuts, sequences=sequences, clips=clips)


def _read(timeline: otio.schema.Timeline) -> CutList:
    if not isinstance(timeline, otio.schema.Timeline) or timeline.tracks is None:
        raise ValueError("it holds no timeline")
    if isinstance(stored := timeline.metadata.get(KEY), Mapping):
        check_version(stored.get("version", FORMAT_VERSION))
    ours, start = _ours(timeline, _OfTimeline), timeline.global_start_time
    if start is None:
        video = (clip for track in timeline.tracks if not is_audio(track) for clip in _clips_in(track))
        first = next(video, None)
        start = otio.opentime.RationalTime(0, played_range(first).duration.rate if first else 1)
    rate = exact_rate(start.rate)
    rate = next((media.rate for media in ours.media if abs(media.rate / rate - 1) < 3e-4), rate)
    flattener = Flattener(float(rate))
    picture, _ = flattener.pieces(timeline.tracks)
    check_range("the number of clips", len(picture), 0, MAX_CLIPS)
    sound = [Flattener(float(rate)).pieces(track)[0] for track in timeline.tracks if is_audio(track)]
    sources = find_sources(picture, sound, ours.media)
    origin = round(frames_in(start, float(rate)))
    cuts = check_cuts(
        CutList(
            name=timeline.name,
            rate=rate,
            start_timecode=origin,
            drop_frame=looks_drop_frame(origin, rate) if ours.drop_frame is None else ours.drop_frame,
            clips=tuple(_clips(picture, sources, rate, DamageMap(ours.damage), flattener.notes)),
            sequence_threshold=ours.sequence_threshold,
            damage=ours.damage,
        )
    )
    notes = list(flattener.notes)
    heard = {(round(piece.start), round(piece.end)) for track in sound for piece in track}
    if heard != {(clip.start, clip.end) for clip in cuts.clips if clip.media.audio}:
        notes.append("the sound was edited apart from the picture; here each clip has its own sound")
    cuts = replace(cuts, sequences=_sequences(timeline, cuts), notes=tuple(notes))
    if ours.sequence_starts is None:
        return cuts
    return _with_hand_edits(cuts, set(ours.sequence_starts), ours.joined_by_hand)


def _clips_in(item: otio.core.Composable) -> list[otio.schema.Clip]:
    return list(item.find_clips()) if isinstance(item, otio.core.Composition | otio.schema.Clip) else []


def read_cut_list(timeline: otio.schema.Timeline, name: str = "the timeline") -> CutList:
    """Return a timeline's picture as one row of clips, or raise an `InputError` that begins with `name`."""
    try:
        return _read(timeline)
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None
