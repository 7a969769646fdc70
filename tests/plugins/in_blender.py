"""Runs inside Blender: builds the scene of each case, chooses Detect Shots, and records what happened."""

import json
import sys
import warnings
from fractions import Fraction
from pathlib import Path

import bpy

ADD_ON = "otio_shots_blender"


def strips(scene):
    editor = scene.sequence_editor
    return editor.strips_all if hasattr(editor, "strips_all") else editor.sequences_all


def state(scene):
    found = {"MOVIE": [], "SOUND": [], "markers": sorted([m.frame, m.name] for m in scene.timeline_markers)}
    for strip in sorted(strips(scene), key=lambda strip: (strip.channel, strip.frame_final_start)):
        place = [strip.frame_final_start, strip.frame_final_end, strip.channel, strip.frame_start, strip.name]
        found.setdefault(strip.type, []).append(place)
    return found


def sequencer(scene):
    """Turn the largest area into a sequencer, and return the context that its menus have."""
    window = bpy.context.window_manager.windows[0]
    area = max(window.screen.areas, key=lambda area: area.width * area.height)
    area.type = "SEQUENCE_EDITOR"
    members = {"window": window, "area": area, "region": area.regions[-1], "scene": scene}
    if hasattr(window.workspace, "sequencer_scene"):
        window.workspace.sequencer_scene = members["sequencer_scene"] = scene
    return bpy.context.temp_override(**members)


def add_movie(scene, file, at=1, channel=1, head=0, tail=0, hold=0, adjust=True, select=True, **properties):
    """Add a file as the Add menu does, then trim it and move it."""
    before = set(strips(scene).keys())
    options = {"use_framerate": False, "adjust_playback_rate": adjust, "replace_sel": False}
    if bpy.app.version >= (5, 0):
        options["move_strips_after_add"] = False
    bpy.ops.sequencer.movie_strip_add(filepath=file, frame_start=5000, channel=channel, **options)
    for strip in [strip for strip in strips(scene) if strip.name not in before]:
        if hold:
            strip.animation_offset_start = hold
        strip.frame_final_start += head
        strip.frame_final_end -= tail
        strip.frame_start += at - strip.frame_final_start
        strip.select = select and strip.type == "MOVIE"
        for name, value in properties.items() if strip.type == "MOVIE" else ():
            setattr(strip, name, value)


def add_effect(kind, first, second=None):
    editor = bpy.context.scene.sequence_editor
    if bpy.app.version >= (5, 0):
        editor.strips.new_effect(kind, kind, 9, 1, input1=first, input2=second)
    else:
        editor.sequences.new_effect(kind, kind, 9, 1, seq1=first, seq2=second)


def build(scene, case):
    rate = Fraction(case.get("rate", 25))
    scene.render.fps, scene.render.fps_base = round(rate), float(round(rate) / rate)
    scene.timeline_markers.clear()
    scene.sequence_editor_clear()
    scene.sequence_editor_create()
    for movie in case["movies"]:
        add_movie(scene, **movie)
    preferences = bpy.context.preferences.addons[ADD_ON].preferences
    preferences.command, preferences.options = case.get("command", ""), case.get("options", "")
    movies = sorted((s for s in strips(scene) if s.type == "MOVIE"), key=lambda s: s.frame_final_start)
    exec(case.get("then", ""), globals() | {"scene": scene, "movies": movies})


def render(scene, folder):
    movies = state(scene)["MOVIE"]
    scene.frame_start, scene.frame_end = min(m[0] for m in movies), max(m[1] for m in movies) - 1
    scene.render.image_settings.file_format, scene.render.filepath = "BMP", f"{folder}/"
    bpy.ops.render.render(animation=True)


def run(case, folder):
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = 64, 36
    outcome = {"error": None}
    with sequencer(scene):
        build(scene, case)
        outcome["before"] = state(scene)
        try:
            for _ in range(case.get("times", 1)):
                bpy.ops.sequencer.detect_shots()
                for strip in strips(scene):
                    strip.select = True
        except RuntimeError as error:
            outcome["error"] = str(error)
    if case.get("render"):
        render(scene, folder)
    return outcome | {"after": state(scene), "scenes": len(bpy.data.scenes)}


if __name__ == "__main__":
    warnings.filterwarnings("ignore", category=DeprecationWarning, module="__main__")
    work = Path(sys.argv[-1])
    bpy.ops.preferences.addon_enable(module=ADD_ON)
    outcomes = {}
    for name, case in json.loads((work / "cases.json").read_text()).items():
        print(f"=== {name}", flush=True)
        outcomes[name] = run(case, work / name)
    bpy.ops.preferences.addon_disable(module=ADD_ON)
    (work / "outcomes.json").write_text(json.dumps(outcomes))
