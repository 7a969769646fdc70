"""Which strips can be split, which sound belongs to them, and what must be analysed for that."""

from pathlib import Path

import bpy

from .analysis import Request
from .placement import Placement, file_of
from .versions import Strip, all_strips, get, span

# Enough beyond a strip's ends to judge a transition that reaches across them.
_CONTEXT_SECONDS = 5


def is_locked(strip: Strip) -> bool:
    channels = (strip.parent_meta() or strip.id_data.sequence_editor).channels
    return bool(strip.lock or channels[strip.channel].lock)


def _obstacle(strip: Strip, sped_up: set[str]) -> str | None:
    retimed = getattr(strip, "speed_factor", 1) != 1 or len(getattr(strip, "retiming_keys", ())) > 0
    if is_locked(strip):
        return "it is locked"
    if retimed or strip.name in sped_up or strip.use_reverse_frames or strip.strobe > 1:
        return "it is retimed, reversed or strobed; detect its shots before that"
    if strip.stream_index:
        return "it does not show the first video stream of its file"
    if not file_of(strip).is_file() or not strip.fps:
        return f"{file_of(strip)} is missing or cannot be read"
    return None


def usable_movies(scene: bpy.types.Scene, names: set[str]) -> tuple[list[Strip], list[str]]:
    """Return those of the named movie strips that can be split, and a message for each of the others."""
    strips = {strip.name: strip for strip in all_strips(scene)}
    sped_up = {strip.input_1.name for strip in strips.values() if strip.type == "SPEED"}
    usable, messages = [], []
    for name in sorted(names):
        strip = strips.get(name)
        gone = strip is None or strip.type != "MOVIE"
        if obstacle := "it was renamed or deleted" if gone else _obstacle(strip, sped_up):
            messages.append(f"{name} was not split: {obstacle}")
        else:
            usable.append(strip)
    return usable, messages


def requests_for(placements: list[Placement]) -> list[Request]:
    """Ask once for each file, and only for the part that its strips show."""
    requests = []
    for video in dict.fromkeys(placement.video for placement in placements):
        uses = [placement for placement in placements if placement.video == video]
        start = min(use.shown_at(use.frames.start) / use.fps for use in uses) - _CONTEXT_SECONDS
        end = max(use.shown_at(use.frames.stop) / use.fps for use in uses) + _CONTEXT_SECONDS
        trimmed = all(
            get(use.strip, "right_handle_offset") > 0 or get(use.strip, "content_trim_end") for use in uses
        )
        requests.append(Request(video, max(start, 0), end if trimmed else None))
    return requests


def _overlap(first: range, second: range) -> bool:
    return first.start < second.stop and second.start < first.stop


def sounds_of(scene: bpy.types.Scene, placements: list[Placement]) -> dict[str, list[Strip]]:
    """Return the sound of each movie strip, by its name.

    That is each sound strip of the same file beside it, unless another movie strip of that file is more
    nearly in sync with it. Blender itself splits strips that are connected.
    """
    origins = {placement.strip.name: placement.origin for placement in placements}
    movies: dict[Path, list[tuple[range, float, Strip]]] = {}
    for strip in all_strips(scene):
        if strip.type == "MOVIE":
            origin = origins.get(strip.name, _unscaled_origin(strip))
            movies.setdefault(file_of(strip), []).append((span(strip), origin, strip))
    sounds: dict[str, list[Strip]] = {name: [] for name in origins}
    for sound in (strip for strip in all_strips(scene) if strip.type == "SOUND" and strip.sound):
        frames, own_origin = span(sound), _unscaled_origin(sound)
        distances = {
            movie.name: abs(origin - own_origin)
            for movie_frames, origin, movie in movies.get(file_of(sound), ())
            if _overlap(frames, movie_frames) and movie.parent_meta() == sound.parent_meta()
        }
        for name in distances.keys() & sounds.keys():
            if distances[name] <= min(distances.values()) + 1:
                sounds[name].append(sound)
    return sounds


def _unscaled_origin(strip: Strip) -> float:
    return float(get(strip, "content_start") - get(strip, "content_trim_start"))
