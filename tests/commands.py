"""Running the command as a process of its own, and reading what it wrote."""

import os
import subprocess
import sys
import time
from pathlib import Path

import opentimelineio as otio

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "otio_shots"]
CUTS = [0, 40, 80]

# No real file is known to crash FFmpeg, so this makes opening a file of a certain name misbehave.
_FAULTS = """
import os, sys, time

def misbehave(event, arguments):
    if event == "os.rename" and "slow-write" in str(arguments[1]):
        time.sleep(60)

sys.addaudithook(misbehave)
if "otio_shots.batch.child" in sys.orig_argv:
    import av, resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    real_open = av.open

    def faulty_open(file, *arguments, **options):
        name = os.path.basename(str(getattr(file, "name", file)))
        if name.startswith("crash"):
            os.abort()
        if name.startswith("hang"):
            time.sleep(600)
        return real_open(file, *arguments, **options)

    av.open = faulty_open
"""


def faults(folder):
    """Return a folder for the import path, with which `crash*` and `hang*` do so in a job process, and
    the output of `slow-write*` stays a temporary file for a minute."""
    (folder / "faults").mkdir()
    (folder / "faults" / "sitecustomize.py").write_text(_FAULTS)
    return folder / "faults"


def environment(*import_path):
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [*import_path, ROOT]))}


def start(*arguments, import_path=(), **options):
    options = {"stderr": subprocess.PIPE, "text": True} | options
    return subprocess.Popen([*COMMAND, *map(str, arguments)], env=environment(*import_path), **options)


def run_obeying_permissions(*arguments):
    """Root ignores permissions, unless Linux's setpriv takes that right away."""
    rights = "--bounding-set=-dac_override,-dac_read_search"
    as_user = ["setpriv", rights, "--inh-caps=-all"] if os.geteuid() == 0 else []
    command = [*as_user, *COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=environment(), capture_output=True, text=True)


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def put(video, *paths):
    """Copy a video to each path, and return the last."""
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(video.read_bytes())
    return paths[-1]


def shot_starts(timeline):
    track = otio.adapters.read_from_string(timeline.read_text("utf-8")).video_tracks()[0]
    return [round(clip.range_in_parent().start_time.value) for clip in track]


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
