"""What can be seen of a timeline: its tracks and nested compositions as one row of clips.

OTIO's own `flatten_stack` and `range_in_parent` take quadratic time, and leave nesting in place.
"""

from heapq import heappop, heappush
from itertools import pairwise
from typing import NamedTuple

import opentimelineio as otio

from otio_shots.timeline.references import path_of
from otio_shots.timeline.stored import MAX_FRAMES, check_range, check_rate


class Piece(NamedTuple):
    """The part of `clip` seen from `start` to `end`. Untrimmed, it would begin at `origin`."""

    start: float
    end: float
    origin: float
    clip: otio.schema.Clip


def frames_in(time: otio.opentime.RationalTime, rate: float) -> float:
    """Return a time in frames. 29.97 and 30000/1001 are two spellings of one rate."""
    check_rate(time.rate)
    frames: float = time.value if abs(time.rate / rate - 1) < 3e-4 else time.value * rate / time.rate
    check_range("a time in frames", frames, -MAX_FRAMES, MAX_FRAMES)
    return frames


def played_range(clip: otio.schema.Clip) -> otio.opentime.TimeRange:
    span = clip.source_range or (clip.media_reference and clip.media_reference.available_range)
    if not span:
        raise ValueError(f"clip {clip.name!r} has no range")
    return span


def _moved(pieces: list[Piece], by: float) -> list[Piece]:
    return [Piece(start + by, end + by, origin + by, clip) for start, end, origin, clip in pieces]


def _topmost(layers: list[list[Piece]]) -> list[Piece]:
    waiting = sorted(
        ((piece.start, -level, piece) for level, layer in enumerate(layers) for piece in layer),
        key=lambda entry: -entry[0],
    )
    edges = sorted({edge for layer in layers for piece in layer for edge in piece[:2]})
    begun: list[tuple[int, int, Piece]] = []
    seen: list[Piece] = []
    for start, end in pairwise(edges):
        while waiting and waiting[-1][0] <= start:
            _, depth, piece = waiting.pop()
            heappush(begun, (depth, len(waiting), piece))
        while begun and begun[0][2].end <= start:
            heappop(begun)
        if begun:
            top = begun[0][2]
            continued = seen and seen[-1].clip is top.clip and seen[-1].end == start
            seen.append(top._replace(start=seen.pop().start if continued else start, end=end))
    return seen


class Flattener:
    """Times are in frames at `rate`. `notes` gathers what was left out."""

    def __init__(self, rate: float):
        self._rate = rate
        self.notes: dict[str, None] = {}

    def pieces(self, item: otio.core.Composable) -> tuple[list[Piece], float]:
        """Return what the item shows, from 0, and its length."""
        if isinstance(item, otio.schema.Transition):
            self.notes["transitions became cuts"] = None
        if not isinstance(item, otio.core.Item):
            return [], 0
        if any(isinstance(effect, otio.schema.TimeEffect) for effect in item.effects):
            self.notes["speed changes were left out"] = None
        if isinstance(item, otio.schema.Clip):
            pieces, length = self._clip(item)
        else:
            pieces, length = self._children(item) if isinstance(item, otio.core.Composition) else ([], 0)
            if span := item.source_range:
                length = frames_in(span.duration, self._rate)
                moved = _moved(pieces, -frames_in(span.start_time, self._rate))
                pieces = [
                    piece._replace(start=max(piece.start, 0), end=min(piece.end, length)) for piece in moved
                ]
        if length < 0:
            raise ValueError(f"{item.name!r} has a negative length")
        return [piece for piece in pieces if piece.start < piece.end and item.enabled], length

    def _clip(self, clip: otio.schema.Clip) -> tuple[list[Piece], float]:
        length = frames_in(played_range(clip).duration, self._rate)
        if not path_of(clip.media_reference):
            self.notes["clips with no media file, such as titles, were left out"] = None
            return [], length
        return [Piece(0, length, 0, clip)], length

    def _children(self, composition: otio.core.Composition) -> tuple[list[Piece], float]:
        if isinstance(composition, otio.schema.Track):
            row: list[Piece] = []
            position = 0.0
            for child in composition:
                pieces, length = self.pieces(child)
                row += _moved(pieces, position)
                position += length
            return row, position
        children = [self.pieces(child) for child in composition if not is_audio(child)]
        layers = [pieces for pieces, _ in children if pieces]
        if len(layers) > 1:
            self.notes["the video tracks became one, which shows the topmost clip"] = None
        seen = layers[0] if len(layers) == 1 else _topmost(layers)
        return seen, max((length for _, length in children), default=0)


def is_audio(item: otio.core.Composable) -> bool:
    return isinstance(item, otio.schema.Track) and item.kind == otio.schema.TrackKind.Audio
