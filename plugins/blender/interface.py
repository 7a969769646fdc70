"""The Detect Shots operator and the add-on's preferences."""

import shlex
from pathlib import Path
from typing import ClassVar, TypeAlias

import bpy

from .analysis import Analysis, AnalysisError, Result
from .editing import apply_results
from .placement import Placement, place
from .selection import requests_for, usable_movies
from .versions import get

Context: TypeAlias = bpy.types.Context


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    command: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Command",
        description="The otio-shots program. If empty, the one that installed this add-on",
        subtype="FILE_PATH",
    )
    options: bpy.props.StringProperty(  # type: ignore[valid-type]
        name="Options", description="Options of 'otio-shots detect', such as --sensitivity 0.7 --min-shot 1s"
    )

    def draw(self, context: Context) -> None:
        self.layout.prop(self, "options")
        self.layout.prop(self, "command")


def _selected_movies(context: Context) -> set[str]:
    return {strip.name for strip in get(context, "selected_strips") or () if strip.type == "MOVIE"}


def _words(options: str) -> list[str]:
    words = shlex.shlex(options, posix=True)
    # A backslash is part of a Windows path here, and no escape.
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    try:
        return list(words)
    except ValueError as error:
        raise AnalysisError(f"Options in the add-on's preferences: {error}") from None


def _show_status(context: Context, status: str) -> None:
    changed, DetectShots.status = status != DetectShots.status, status
    if changed and context.workspace:
        # The one call that redraws the status bar. Text set through it would stay behind in its workspace.
        context.workspace.status_text_set(None)


def _is_safe_to_edit(context: Context, event: bpy.types.Event) -> bool:
    """Tell that no strips are being dragged or rendered.

    A timer reaches us even during a drag, but a move of the mouse does not. From 4.2, Blender also says so.
    """
    windows = context.window_manager.windows
    alone = sum(len(getattr(window, "modal_operators", ())) for window in windows) == 1
    return (alone or event.type == "MOUSEMOVE") and not bpy.app.is_job_running("RENDER")


def draw_status(bar: bpy.types.Header, context: Context) -> None:
    if DetectShots.status:
        bar.layout.label(text=DetectShots.status, icon="TIME", translate=False)


class DetectShots(bpy.types.Operator):
    """Split the selected movie strips and their sound at each shot, and mark each sequence"""

    bl_idname = "sequencer.detect_shots"
    bl_label = "Detect Shots"
    bl_options: ClassVar = {"UNDO"}

    running: ClassVar["DetectShots | None"] = None
    status: ClassVar[str] = ""

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Shots are being detected" if cls.running else "Select a movie strip")
        return not cls.running and bool(_selected_movies(context))

    def execute(self, context: Context) -> set[str]:
        """Wait for the result, as scripts expect."""
        self._begin(context)
        self._advance(wait=True)
        return self._finish()

    def invoke(self, context: Context, event: bpy.types.Event) -> set[str]:
        self._begin(context)
        self._timer = context.window_manager.event_timer_add(0.2, window=context.window)
        context.window_manager.modal_handler_add(self)
        DetectShots.running = self
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: bpy.types.Event) -> set[str]:
        if event.type == "ESC" and event.value == "PRESS":
            self.cancel(context)
            self.report({"INFO"}, "Detect Shots was cancelled; nothing was changed")
            return {"CANCELLED"}
        analysing = self._analysis or self._requests
        if event.type != "TIMER" and (analysing or event.type != "MOUSEMOVE"):
            return {"PASS_THROUGH"}
        try:
            if analysis := self._advance():
                number = f"{self._files - len(self._requests)} of {self._files}"
                status = f"{analysis.video.name} ({number}): {analysis.share_done():.0%}"
                _show_status(context, f"Detecting shots in {status}. Esc cancels")
                return {"PASS_THROUGH"}
        except Exception:
            self.cancel(context)
            raise
        if not _is_safe_to_edit(context, event):
            _show_status(
                context, "Shots were found. They are applied once Blender is free and the mouse moves"
            )
            return {"PASS_THROUGH"}
        self.cancel(context)
        return self._finish()

    def cancel(self, context: Context) -> None:
        """Leave the background. Blender calls this too, when it loads another file or quits."""
        if DetectShots.running:
            DetectShots.running = None
            if self._analysis:
                self._analysis.close()
            context.window_manager.event_timer_remove(self._timer)
            _show_status(context, "")

    def _begin(self, context: Context) -> None:
        # Names, because the user goes on editing, and an undo invalidates each reference.
        self._scene_name, self._names = get(context, "sequencer_scene").name, _selected_movies(context)
        self._problems: list[str] = []
        self._requests = requests_for(self._placements())
        self._files = len(self._requests)
        self._results: dict[Path, Result] = {}
        self._analysis: Analysis | None = None
        preferences = context.preferences.addons[__package__].preferences
        self._program, self._options = bpy.path.abspath(preferences.command), preferences.options

    def _placements(self) -> list[Placement]:
        scene = bpy.data.scenes.get(self._scene_name)
        if not scene or not scene.sequence_editor:
            self._problems.append(f"Scene {self._scene_name} was renamed or deleted")
            return []
        movies, messages = usable_movies(scene, self._names)
        self._names = {movie.name for movie in movies}
        self._problems += messages
        return place(scene, movies)

    def _advance(self, wait: bool = False) -> Analysis | None:
        """Analyse one file after the other. Return the analysis that is running, if any."""
        while self._analysis or self._requests:
            try:
                self._analysis = self._analysis or Analysis(
                    self._requests.pop(0), self._program, _words(self._options)
                )
                if not self._analysis.finished(wait):
                    return self._analysis
                result = self._results[self._analysis.video] = self._analysis.result()
                self._problems += result.warnings
            except AnalysisError as error:
                self._problems.append(str(error))
            if self._analysis:
                self._analysis.close()
                self._analysis = None
        return None

    def _finish(self) -> set[str]:
        placements = [placement for placement in self._placements() if placement.video in self._results]
        if not placements:
            self.report({"ERROR"}, "\n".join(dict.fromkeys(self._problems)) or "The strips were changed")
            return {"CANCELLED"}
        changes = apply_results(bpy.data.scenes[self._scene_name], placements, self._results)
        self.report({"INFO"}, f"Cuts made: {changes.cuts}. Sequences marked: {changes.markers}")
        for (name, reason), count in changes.refusals.items():
            self._problems.append(f"{name} was not split at {count} of its cuts: {reason}")
        for problem in dict.fromkeys(self._problems):
            self.report({"WARNING"}, problem)
        return {"FINISHED"}
