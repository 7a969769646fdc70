"""What differs between the versions of Blender."""

from typing import Any, TypeAlias

import bpy

Strip: TypeAlias = Any

# Where a movie's rate is not the scene's, older versions show the frame at or before the exact time.
SHOWS_NEAREST_FRAME = bpy.app.version >= (4, 0, 0)

_OLD_NAMES = {
    "strips_all": "sequences_all",
    "selected_strips": "selected_sequences",
    "sequencer_scene": "scene",
    "left_handle": "frame_final_start",
    "right_handle": "frame_final_end",
    "right_handle_offset": "frame_offset_end",
    "content_start": "frame_start",
    "content_trim_start": "animation_offset_start",
    "content_trim_end": "animation_offset_end",
}


def get(owner: object, name: str) -> Any:
    """Read a property by its newest name."""
    return getattr(owner, name if hasattr(owner, name) else _OLD_NAMES[name])


def all_strips(scene: bpy.types.Scene) -> Any:
    """Return the scene's strips, with those inside meta strips, as a collection indexed by name."""
    return get(scene.sequence_editor, "strips_all")


def span(strip: Strip) -> range:
    """Return the frames of the timeline that the strip covers."""
    return range(get(strip, "left_handle"), get(strip, "right_handle"))
