"""Which frame of its file a movie strip shows at each frame of the timeline."""

import math
import os
from bisect import bisect_left
from ctypes import c_float
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import bpy

from .analysis import Result
from .versions import SHOWS_NEAREST_FRAME, Strip, all_strips, get, span


def file_of(strip: Strip) -> Path:
    owner, library = (strip.sound, strip.sound.library) if strip.type == "SOUND" else (strip, None)
    return Path(os.path.normpath(bpy.path.abspath(owner.filepath, library=library or strip.id_data.library)))


def _single(number: float) -> float:
    """Round as Blender's own arithmetic does. Its error can decide which frame is shown."""
    return c_float(number).value


@dataclass(frozen=True)
class Placement:
    """`step` is the frames of the file for each frame of the timeline, and `trim` those cut off by holds."""

    strip: Strip
    video: Path
    frames: range
    content_start: float
    trim: int
    step: float
    fps: float

    @property
    def origin(self) -> float:
        """Where the file's first frame would lie on the timeline."""
        return self.content_start - self.trim / self.step

    def shown_at(self, frame: int) -> int:
        index = _single(max(frame - self.content_start, 0) * self.step)
        return self.trim + math.floor(index + 0.5 if SHOWS_NEAREST_FRAME else index)

    def first_showing(self, timestamp: int, result: Result) -> int:
        """Return the first frame of the strip at which that time has come, or else its end."""
        # Blender may take a video of variable rate for one of another rate than otio-shots does.
        same_rate = math.isclose(self.fps, result.rate, rel_tol=1e-6)
        rate = result.rate if same_rate else Fraction(self.fps).limit_denominator(1001)
        units_per_frame = float(1 / (rate * result.time_base))
        held = min(round(get(self.strip, "right_handle_offset")), 0)
        moving = range(self.frames.start, self.frames.stop + held)
        index = bisect_left(moving, timestamp, key=lambda at: int(self.shown_at(at) * units_per_frame + 0.5))
        return moving[index] if index < len(moving) else self.frames.stop


def _following_scene_rate(scene: bpy.types.Scene, strips: list[Strip]) -> set[str]:
    """Name the strips that were added with Adjust Playback Rate.

    Python cannot read that flag, but such a strip grows with the scene's rate. A change of rate moves
    handles for good, so it is tried on a copy of the scene.
    """
    trial = scene.copy()
    try:
        trial.render.fps *= 4
        ends = {strip.name: span(strip).stop for strip in all_strips(trial)}
        return {strip.name for strip in strips if ends[strip.name] != span(strip).stop}
    finally:
        bpy.data.scenes.remove(trial)


def place(scene: bpy.types.Scene, strips: list[Strip]) -> list[Placement]:
    """Return where each movie strip lies, from left to right."""
    scene_fps = _single(scene.render.fps / scene.render.fps_base)
    at_other_rates = [strip for strip in strips if strip.fps != scene_fps]
    adjusted = _following_scene_rate(scene, at_other_rates) if at_other_rates else set()
    placements = [
        Placement(
            strip=strip,
            video=file_of(strip),
            frames=span(strip),
            content_start=get(strip, "content_start"),
            trim=get(strip, "content_trim_start"),
            step=_single(strip.fps / scene_fps) if strip.name in adjusted else 1,
            fps=strip.fps,
        )
        for strip in strips
    ]
    return sorted(placements, key=lambda placement: placement.frames.start)
