"""Starts Blender with the add-on installed, and makes the stand-in command for it.

Set TEST_BLENDER to another Blender, or to a Python that has `bpy`, to test that one.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner

from otio_shots.cli import main
from tests.plugins.media import number_in

HERE = Path(__file__).parent


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def blender():
    return program(os.environ.get("TEST_BLENDER", "blender"))


def install(work):
    """Install the add-on for a new user, and return that user's environment, which has no otio-shots."""
    scripts = {"BLENDER_USER_SCRIPTS": str(work / "scripts")}
    assert CliRunner(env=scripts).invoke(main, ["plugin", "install", "blender"]).exit_code == 0
    (work / "tmp").mkdir()
    return scripts | {"HOME": str(work), "PATH": os.defpath, "TMPDIR": str(work / "tmp")}


def run_cases(work, cases):
    """Run the cases in one headless Blender. Each outcome has what was `printed` and the frames `shown`."""
    (work / "cases.json").write_text(json.dumps(cases, default=str))
    flags = [] if "python" in Path(blender()).name else ["-b", "--python-exit-code", "1", "--python"]
    command = [blender(), *flags, HERE / "in_blender.py", "--", work]
    done = subprocess.run(command, env=install(work), stdout=-1, stderr=subprocess.STDOUT, errors="replace")
    assert done.returncode == 0, done.stdout
    outcomes = json.loads((work / "outcomes.json").read_text())
    for name, printed in re.findall(r"(?ms)^=== (.*?)$(.*?)(?=^===|\Z)", done.stdout):
        shown = {int(path.stem): number_in(path) for path in (work / name).glob("*.bmp")}
        outcomes[name] |= {"printed": printed, "shown": shown}
    assert list((work / "tmp").glob("otio-shots*")) == []
    return outcomes


def stand_in(path, timeline, gate=None):
    """Write a program that answers the add-on with a given cut list, once the file `gate` exists."""
    path.write_text(
        f"""#!{sys.executable} -S
import os, sys, time
open(sys.argv[0] + ".calls", "a").write(repr([os.getpid(), *sys.argv[1:]]) + "\\n")
print('{{"done": 30, "total": 120}}', flush=True)
while not os.path.exists({str(gate or path)!r}):
    time.sleep(0.05)
open(sys.argv[5], "w").write({json.dumps(timeline)!r})
"""
    )
    path.chmod(0o755)
    return path


def cut_list(starts, end, sequence_starts=(0,), rate="25", version=1):
    ranges = zip(sequence_starts, [*sequence_starts[1:], end], strict=True)
    return {
        "version": version,
        "rate": rate,
        "time_base": str(1 / Fraction(rate)),
        "cuts": starts[1:],
        "sequences": [[f"Sequence {number}", *ends] for number, ends in enumerate(ranges, 1)],
    }
