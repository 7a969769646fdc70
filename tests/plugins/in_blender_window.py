"""Runs inside Blender with a window: builds one scene, then keeps a file of what a user would see."""

import json
import sys
from pathlib import Path

import bpy

sys.path.append(str(Path(__file__).parent))
from in_blender import ADD_ON, build, sequencer, state

work = Path(sys.argv[-1])
seen = {"status": None, "menus_drawn": 0}


def note_status(bar, context):
    """Blender has no way to read the status bar, so note what the add-on had to say when it was drawn."""
    seen["status"] = sys.modules[ADD_ON].DetectShots.status or None


def note_menu(menu, context):
    seen["menus_drawn"] += 1


def publish():
    scene = bpy.context.scene
    (work / "state.new").write_text(json.dumps(seen | {"frame": scene.frame_current, "strips": state(scene)}))
    (work / "state.new").replace(work / "state.json")
    if (work / "quit").exists():
        bpy.ops.wm.quit_blender()
    return 0.1


def begin():
    with sequencer(bpy.context.scene):
        build(bpy.context.scene, json.loads((work / "case.json").read_text()))
        bpy.ops.ed.undo_push(message="Add the movie")
    bpy.app.timers.register(publish, persistent=True)


bpy.context.preferences.view.show_splash = False
bpy.ops.preferences.addon_enable(module=ADD_ON)
bpy.types.STATUSBAR_HT_header.append(note_status)
bpy.types.SEQUENCER_MT_strip.append(note_menu)
bpy.app.timers.register(begin, first_interval=0.5)
