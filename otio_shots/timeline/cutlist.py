"""The cut list: what the writers, the review page and `split` need of a timeline, as plain values.

There are two kinds of frame number, both from 0 whatever the timecode. A clip's `shot`, its markers and
the damage count frames of the media. A clip's `start` and `end`, and the sequences, count frames of the
timeline. Ranges are half-open.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

from otio_shots.timeline.locations import file_name
from otio_shots.values import Damage, Detection, Media, Shot


@dataclass(frozen=True, slots=True)
class Marker:
    """A range of a clip's media. `role` is "transition", "damage", or "note" for someone else's marker."""

    name: str
    start: int
    end: int
    role: str


@dataclass(frozen=True, slots=True)
class Clip:
    """The frames `shot.start` to `shot.end` of `media`, placed from `start` to `end` of the timeline.

    `joined_by_hand` says that someone removed a sequence boundary at its start.
    """

    name: str
    media: Media
    shot: Shot
    start: int
    end: int
    markers: tuple[Marker, ...] = ()
    joined_by_hand: bool = False


@dataclass(frozen=True, slots=True)
class SequenceMark:
    """A sequence on the timeline. Regrouping keeps a start, or a name, that was set by hand."""

    start: int
    end: int
    name: str
    boundary_by_hand: bool = False
    name_by_hand: bool = False


@dataclass(frozen=True, kw_only=True)
class CutList:
    """At least one clip, in order and never overlapping; there may be gaps between them.

    `sequence_threshold` is None where the breaking distances are unknown. `notes` say what the timeline
    held that a cut list cannot.
    """

    name: str
    rate: Fraction
    start_timecode: int
    drop_frame: bool
    clips: tuple[Clip, ...]
    sequences: tuple[SequenceMark, ...] = ()
    sequence_threshold: float | None = None
    damage: tuple[Damage, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def frames(self) -> int:
        return self.clips[-1].end

    @property
    def sources(self) -> tuple[Media, ...]:
        """Each media file once, in order of first use."""
        return tuple({clip.media.path: clip.media for clip in self.clips}.values())

    @property
    def follows_media(self) -> bool:
        """Tell whether the timeline starts at the timecode of the first frame that it shows."""
        return self.start_timecode == self.clips[0].media.start_timecode + self.clips[0].shot.start

    def sequence_indices(self) -> list[int | None]:
        """Return for each clip the index of the sequence that holds its middle, if one does."""
        middles = [(clip.start + clip.end - 1) // 2 for clip in self.clips]
        return ranges_holding(middles, [(sequence.start, sequence.end) for sequence in self.sequences])


def follows(earlier: Clip, clip: Clip) -> bool:
    """Tell whether a clip runs on from another, in the media as on the timeline."""
    return earlier.media.path == clip.media.path and (earlier.shot.end, earlier.end) == (
        clip.shot.start,
        clip.start,
    )


def ranges_holding(frames: Iterable[int], ranges: list[tuple[int, int]]) -> list[int | None]:
    """Return for each frame the index of the range that holds it, or None. The ranges are in order."""
    starts = [start for start, _ in ranges]
    found = ((frame, bisect_right(starts, frame) - 1) for frame in frames)
    return [index if index >= 0 and frame < ranges[index][1] else None for frame, index in found]


def shot_name(number: int) -> str:
    return f"Shot {number:03d}"


def is_numbered_name(sequence_name: str) -> bool:
    """Tell whether a sequence's name is one that we give."""
    return bool(re.fullmatch(r"Sequence \d+", sequence_name))


class DamageMap:
    """Finds the damage in a shot without a pass over all of it: a bad capture has thousands of ranges."""

    def __init__(self, damage: Iterable[Damage]):
        self._parts = sorted(damage, key=lambda part: part.start)
        self._reaches = list(accumulate((part.end for part in self._parts), max))

    def touching(self, shot: Shot) -> list[Damage]:
        """A range that begins where the shot ends counts too: that is where a file was cut short."""
        first = bisect_right(self._reaches, shot.start)
        last = bisect_right(self._parts, shot.end, key=lambda part: part.start)
        return [part for part in self._parts[first:last] if part.end > shot.start]


def our_markers(shot: Shot, damage: DamageMap) -> tuple[Marker, ...]:
    """Return a marker for the shot's gradual transition, and one for each damaged range that it touches."""
    markers = [
        Marker(f"Damaged: {part.reason}", min(max(part.start, shot.start), end - 1), end, "damage")
        for part in damage.touching(shot)
        for end in [min(part.end, shot.end)]
    ]
    if (boundary := shot.boundary) and boundary.kind != "cut":
        end = min(max(boundary.last, shot.start) + 1, shot.end)
        markers.insert(0, Marker(boundary.kind.capitalize(), shot.start, end, "transition"))
    return tuple(markers)


def from_detection(detection: Detection) -> CutList:
    """Return the shots in their own order, on a timeline whose timecode is that of the media."""
    media, origin = detection.media, detection.shots[0].start
    damage = DamageMap(detection.damage)
    return CutList(
        name=file_name(media.path),
        rate=media.rate,
        start_timecode=media.start_timecode + origin,
        drop_frame=media.drop_frame,
        clips=tuple(
            Clip(
                shot_name(number),
                media,
                shot,
                shot.start - origin,
                shot.end - origin,
                our_markers(shot, damage),
            )
            for number, shot in enumerate(detection.shots, 1)
        ),
        sequences=tuple(
            SequenceMark(sequence.start - origin, sequence.end - origin, sequence.name)
            for sequence in detection.sequences
        ),
        sequence_threshold=detection.sequence_threshold,
        damage=detection.damage,
    )
