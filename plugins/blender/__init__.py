"""Splits movie strips into shots. It needs only Blender's own Python, and calls the otio-shots command."""

import bpy

from .interface import DetectShots, Preferences, draw_status

bl_info = {
    "name": "Detect Shots (otio-shots)",
    "description": "Split movie strips and their sound at each shot, and mark each sequence",
    "location": "Video Sequencer > Strip > Detect Shots",
    "category": "Sequencer",
    "blender": (3, 4, 0),
}

_MENUS = (bpy.types.SEQUENCER_MT_strip, bpy.types.SEQUENCER_MT_context_menu)


def _draw_menu_item(menu: bpy.types.Menu, context: bpy.types.Context) -> None:
    menu.layout.separator()
    # Blender's own items leave the layout in a mode that would run the operator without its interface.
    menu.layout.operator_context = "INVOKE_DEFAULT"
    menu.layout.operator(DetectShots.bl_idname)


def register() -> None:
    bpy.utils.register_class(Preferences)
    bpy.utils.register_class(DetectShots)
    for menu in _MENUS:
        menu.append(_draw_menu_item)
    bpy.types.STATUSBAR_HT_header.prepend(draw_status)


def unregister() -> None:
    bpy.types.STATUSBAR_HT_header.remove(draw_status)
    for menu in _MENUS:
        menu.remove(_draw_menu_item)
    if DetectShots.running:
        DetectShots.running.cancel(bpy.context)
    bpy.utils.unregister_class(DetectShots)
    bpy.utils.unregister_class(Preferences)
