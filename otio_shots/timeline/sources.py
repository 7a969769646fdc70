"""The facts of the media in a timeline: those that we stored, or else what its clips give away."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from fractions import Fraction

import opentimelineio as otio

from otio_shots.timecode import allows_drop_frame, format_timecode
from otio_shots.timeline.flatten import Piece, frames_in, played_range
from otio_shots.timeline.locations import file_name, from_url
from otio_shots.timeline.references import numbering_of, path_of
from otio_shots.timeline.stored import check_rate, checked_media
from otio_shots.timeline.vendors import RESOLVE
from otio_shots.values import AudioStream, Media


def exact_rate(rate: float) -> Fraction:
    """Return the fraction that a rate such as 23.976 or 23.98 stands for."""
    check_rate(rate)
    ntsc = Fraction(round(rate * 1.001) * 1000, 1001)
    return ntsc if abs(ntsc / rate - 1) < 3e-4 else Fraction(rate).limit_denominator(1_000_000)


def looks_drop_frame(start: int, rate: Fraction) -> bool:
    """OTIO has no drop-frame flag, but a start on a whole minute shows how it was counted."""
    on_the_minute = format_timecode(start, rate, True).endswith("00;00")
    return allows_drop_frame(rate) and start > 0 and on_the_minute


def _stream(clip: otio.schema.Clip) -> AudioStream:
    resolve = clip.metadata.get(RESOLVE)
    channels = resolve.get("Channels") if isinstance(resolve, Mapping) else None
    return AudioStream(len(channels) if isinstance(channels, otio._otio.AnyVector) and channels else 2, 48000)


def _stored_facts(paths: Collection[str], stored: list[Media]) -> list[Media | None]:
    """An editor may have relinked the media to another folder, or under another name."""
    if len(paths) == len(stored) == 1:
        return list(stored)
    by_path = {from_url(media.path): media for media in stored}
    by_name = {file_name(path): media for path, media in by_path.items()}
    return [by_path.get(path) or by_name.get(file_name(path)) for path in paths]


def _media(path: str, clips: list[otio.schema.Clip], stored: Media | None, audio: list[AudioStream]) -> Media:
    available = clips[0].media_reference.available_range
    if available:
        rate = exact_rate(available.duration.rate)
        if stored and abs(stored.rate / rate - 1) < 3e-4:
            rate = stored.rate
        start, frames = (
            round(frames_in(time, float(rate))) for time in (available.start_time, available.duration)
        )
    elif stored:
        rate, start, frames = stored.rate, stored.start_timecode, stored.frames
    else:
        rate, start = exact_rate(played_range(clips[0]).duration.rate), 0
        frames = 0
    if frames <= 1:
        # A still lasts as long as it is shown, and so does media of unknown length.
        ends = (frames_in(played_range(clip).end_time_exclusive(), float(rate)) for clip in clips)
        frames = round(max(ends)) - start
    facts = stored or Media(path, rate, 0, 0, 0, drop_frame=looks_drop_frame(start, rate), audio=tuple(audio))
    images = numbering_of(clips[0].media_reference)
    return checked_media(
        replace(facts, path=path, rate=rate, start_timecode=start, frames=frames, images=images)
    )


def find_sources(picture: list[Piece], sound: list[list[Piece]], stored: list[Media]) -> dict[str, Media]:
    """Return the media of the picture by path. `sound` has the pieces of each audio track."""
    clips: dict[str, list[otio.schema.Clip]] = {}
    for piece in picture:
        clips.setdefault(path_of(piece.clip.media_reference), []).append(piece.clip)
    audio: dict[str, list[AudioStream]] = {}
    for track in sound:
        for path, clip in {path_of(piece.clip.media_reference): piece.clip for piece in track}.items():
            audio.setdefault(path, []).append(_stream(clip))
    return {
        path: _media(path, clips[path], facts, audio.get(path, []))
        for path, facts in zip(clips, _stored_facts(clips, stored), strict=True)
    }
