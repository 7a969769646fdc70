"""Blender with its window, on a virtual screen, worked by the keyboard as a user would."""

import ast
import json
import os
import subprocess
from contextlib import contextmanager
from fractions import Fraction

import psutil
import pytest

from tests.commands import wait_until
from tests.plugins.blender import HERE, cut_list, install, program, stand_in
from tests.plugins.media import numbered_video


@contextmanager
def started(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Window:
    def __init__(self, work, display):
        self.work, self.environment = work, os.environ | {"DISPLAY": display}

    def xdotool(self, *arguments):
        subprocess.run([program("xdotool"), *arguments], env=self.environment, check=True)

    def until(self, condition):
        """Return Blender's state once it meets the condition."""
        path = self.work / "state.json"
        wait_until(path.exists)
        return wait_until(lambda: condition(state := json.loads(path.read_text())) and state)

    def detect_shots(self):
        """Choose the item by searching the menus, and return the command's process number."""
        calls = self.work / "command.calls"
        calls.unlink(missing_ok=True)
        menus = self.until(bool)["menus_drawn"]
        self.xdotool("key", "F3")
        self.until(lambda state: state["menus_drawn"] > menus)
        self.xdotool("type", "Detect Shots\r")
        self.until(lambda state: state["status"] == "Detecting shots in a.mov (1 of 1): 25%. Esc cancels")
        return ast.literal_eval(calls.read_text())[0]


@pytest.fixture
def window(tmp_path):
    video = numbered_video(tmp_path / "a.mov", (40, 40, 40), Fraction(25))
    command = stand_in(tmp_path / "command", cut_list([0, 40, 80], 120, [0, 80]), gate=tmp_path / "gate")
    case = {"movies": [{"file": video}], "command": command}
    (tmp_path / "case.json").write_text(json.dumps(case, default=str))
    with started(program("Xvfb"), "-displayfd", "1", "-screen", "0", "900x700x24", stdout=-1) as screen:
        display = f":{int(screen.stdout.readline())}"
        blender = [program("blender"), "--python", HERE / "in_blender_window.py", "--", tmp_path]
        with started(*blender, env=install(tmp_path) | {"DISPLAY": display}):
            window = Window(tmp_path, display)
            window.until(bool)
            window.xdotool("mousemove", "300", "300", "sleep", "0.3", "mousemove", "310", "310")
            yield window


def test_progress_cancel_a_drag_meanwhile_and_undo(window):
    whole = window.until(bool)["strips"]

    process = window.detect_shots()
    window.xdotool("key", "Right")
    window.until(lambda state: state["frame"] == 2 and state["status"])
    window.xdotool("key", "Escape")
    assert window.until(lambda state: state["status"] is None)["strips"] == whole
    assert not psutil.pid_exists(process)
    assert list((window.work / "tmp").glob("otio-shots*")) == []

    window.detect_shots()
    window.xdotool("key", "g", "type", "7")
    window.until(lambda state: state["strips"] != whole)
    (window.work / "gate").touch()
    window.until(lambda state: state["status"].startswith("Shots were found"))
    window.xdotool("mousemove", "320", "320", "sleep", "0.5")
    assert len(window.until(bool)["strips"]["MOVIE"]) == 1
    window.xdotool("key", "Escape", "mousemove", "310", "310")
    split = window.until(lambda state: state["status"] is None)["strips"]
    assert [[part[0] for part in split[kind]] for kind in split] == [[1, 41, 81], [1, 41, 81], [1, 81]]
    window.xdotool("key", "ctrl+z")
    assert window.until(lambda state: state["strips"] != split)["strips"] == whole
    window.xdotool("key", "ctrl+shift+z")
    assert window.until(lambda state: state["strips"] != whole)["strips"] == split

    (window.work / "gate").unlink()
    process = window.detect_shots()
    (window.work / "quit").touch()
    wait_until(lambda: not psutil.pid_exists(process))
