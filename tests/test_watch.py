"""The watcher with `--once`: what it does, and what it remembers."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.commands import CUTS, ROOT, faults, files_in, put, run_obeying_permissions, shot_starts

STATE = ".otio-shots-watch.db"
VERSION_1 = ROOT / "tests" / "fixtures" / "watch-v1.db"


@pytest.fixture
def drop(tmp_path):
    (tmp_path / "drop").mkdir()
    return tmp_path / "drop"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def once(run, drop, out):
    return lambda *more: run("watch", drop, "--output-dir", out, "--once", "--settle", 0, "--jobs", 1, *more)


@pytest.fixture
def status(run, drop, out):
    return lambda *more: run("watch", drop, "--output-dir", out, "--status", *more).stdout.splitlines()


def test_mirrors_subfolders_and_passes_over_what_is_no_video(once, drop, out, three_shots):
    wanted = ["a.mp4", "day 2/a.MOV", "day 2/a.mp4"]
    clutter = ["._a.mp4", ".AppleDouble/a.mp4", "@eaDir/a.mp4", "$RECYCLE.BIN/a.mp4", "b.mp4.part", "c.txt"]
    put(three_shots, *(drop / name for name in wanted + clutter))
    assert once("--format", "otio,json", "--timecode", "01:00:00:00").exit_code == 0
    written = [name for name in files_in(out) if not name.startswith(STATE)]
    assert written == [f"{name}.{suffix}" for name in wanted for suffix in ("json", "otio")]
    assert shot_starts(out / "day 2" / "a.MOV.otio") == CUTS
    assert "108000" in (out / "a.mp4.otio").read_text()


def test_lists_each_state_and_redoes_only_what_changed(once, status, drop, out, three_shots):
    put(three_shots, drop / "good.mp4")
    (drop / "half.mp4").write_bytes(three_shots.read_bytes()[: three_shots.stat().st_size // 2])
    (drop / "text.mp4").write_text("no picture\n" * 50)
    assert status() == ["pending  good.mp4", "pending  half.mp4", "pending  text.mp4"]
    assert not out.exists()
    assert once().exit_code == 1
    good, half, text = status()
    assert good == "done     good.mp4"
    assert half.startswith("damaged  half.mp4: ") and "Damaged" in (out / "half.mp4.otio").read_text()
    assert text.startswith("failed   text.mp4: not a video")
    assert json.loads(status("--json")[0]) == {"video": "good.mp4", "status": "done", "reason": None}

    again = once()
    assert (again.exit_code, again.output) == (0, "")

    put(three_shots, drop / "half.mp4", drop / "text.mp4")
    assert [line.split()[0] for line in status()] == ["done", "pending", "pending"]
    assert "good.mp4" not in once().stderr
    assert [line.split()[0] for line in status()] == ["done"] * 3
    assert "Damaged" not in (out / "half.mp4.otio").read_text()


def test_a_video_that_comes_back_is_redone_only_if_its_timeline_is_gone(
    once, drop, out, three_shots, tmp_path
):
    put(three_shots, tmp_path / "a.mp4")
    shutil.copy2(tmp_path / "a.mp4", drop)
    once()
    (drop / "a.mp4").chmod(0o600)
    assert once().output == ""
    (out / "a.mp4.otio").unlink()
    assert once().output == ""
    (drop / "a.mp4").unlink()
    shutil.copy2(tmp_path / "a.mp4", drop)
    once()
    assert shot_starts(out / "a.mp4.otio") == CUTS


def test_a_reason_does_not_depend_on_how_the_folder_is_spelt(run, drop, monkeypatch):
    (drop / "a.mp4").touch()
    monkeypatch.chdir(drop.parent)
    assert run("watch", "drop", "--once", "--settle", 0).stderr.count("a.mp4") == 1
    assert run("watch", drop, "--status").stdout == "failed   a.mp4: the file is empty\n"


def test_an_edited_timeline_is_kept(once, status, drop, out, three_shots):
    put(three_shots, drop / "a.mp4")
    once()
    timeline = out / "a.mp4.otio"
    edited = timeline.read_text().replace("Shot 002", "The kiss")
    timeline.write_text(edited)
    os.utime(drop / "a.mp4", (1, 1))
    assert once().exit_code == 1
    assert timeline.read_text() == edited
    assert status() == [f"failed   a.mp4: {timeline}: was edited or is not ours, so it is kept"]
    timeline.unlink()
    assert once("--retry-failed").exit_code == 0
    assert shot_starts(timeline) == CUTS


@pytest.mark.skipif(os.name != "posix", reason="the faults need POSIX")
def test_a_crash_is_recorded_and_holds_up_no_other(once, status, drop, three_shots, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(faults(tmp_path))
    put(three_shots, drop / "crash.mp4", drop / "later.mp4")
    assert once().exit_code == 1
    assert status() == ["failed   crash.mp4: crashed the decoder (status -6)", "done     later.mp4"]
    assert once().output == ""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows who writes to a file")
def test_a_paused_copy_is_left_pending(once, status, drop, three_shots):
    with (drop / "a.mp4").open("wb", 0) as copy:
        copy.write(three_shots.read_bytes()[:9000])
        assert "still arriving" in once().stderr
    assert status() == ["pending  a.mp4"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow fewer names")
def test_any_name_is_remembered(once, status, drop, three_shots):
    put(three_shots, drop / os.fsdecode(b"caf\xe9\n'\x1b.mp4"))
    once()
    assert status() == [r"done     caf\udce9\n'\x1b.mp4"]


@pytest.mark.skipif(sys.platform != "linux", reason="makes root obey permissions with setpriv")
def test_what_may_not_be_read_is_a_failure_and_stays_pending(status, drop, out):
    (drop / "a.mp4").touch(0o000)
    (drop / "private").mkdir(0o000)
    result = run_obeying_permissions("watch", drop, "--output-dir", out, "--once", "--settle", 0)
    (drop / "private").chmod(0o700)
    assert result.returncode == 1
    assert "private: cannot be listed: permission denied" in result.stderr
    assert status() == ["pending  a.mp4: permission denied"]


def test_a_date_far_in_the_future_is_remembered(once, status, drop):
    (drop / "a.mp4").touch()
    os.utime(drop / "a.mp4", (10**10, 10**10))
    once()
    assert status() == ["failed   a.mp4: the file is empty"]


def test_two_folders_cannot_share_their_outputs(run, once, out, tmp_path):
    once()
    (tmp_path / "other").mkdir()
    result = run("watch", tmp_path / "other", "--output-dir", out, "--once")
    assert result.exit_code == 1
    assert "its own --output-dir" in result.stderr


def test_a_missing_folder_is_named(run, tmp_path):
    result = run("watch", tmp_path / "gone")
    assert (result.exit_code, result.stderr) == (1, f"otio-shots: {tmp_path / 'gone'}: is not a folder\n")


def test_state_of_version_1_is_read(once, status, drop, out):
    out.mkdir()
    shutil.copy(VERSION_1, out / STATE)
    (drop / "day 2").mkdir()
    for name, size in {"day 2/café.mp4": 3000, "half.mp4": 2000, "text.mp4": 1000}.items():
        (drop / name).write_bytes(bytes(size))
        os.utime(drop / name, (1_700_000_000, 1_700_000_000))
        put(drop / name, out / f"{name}.otio")
    assert status() == [
        "damaged  half.mp4: the file ends early",
        "failed   text.mp4: not a video",
        "done     day 2/café.mp4",
    ]
    result = once()
    assert (result.exit_code, result.output) == (0, "")


@pytest.mark.parametrize(
    ("change", "cause"),
    [("PRAGMA user_version = 2", "format version 2"), ("PRAGMA application_id = 7", "not a watcher's state")],
)
def test_state_that_we_do_not_know_is_refused_and_left_alone(run, drop, change, cause):
    shutil.copy(VERSION_1, drop / STATE)
    with closing(sqlite3.connect(drop / STATE)) as database:
        database.execute(change)
    before = (drop / STATE).read_bytes()
    for mode in ("--once", "--status"):
        result = run("watch", drop, mode)
        (line,) = result.stderr.splitlines()
        assert result.exit_code == 1
        assert STATE in line and cause in line
    assert (drop / STATE).read_bytes() == before


def test_state_that_is_no_database_is_named(run, drop):
    (drop / STATE).write_text("notes\n" * 200)
    assert f"{STATE}: cannot be read" in run("watch", drop, "--once").stderr


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_the_systemd_unit_is_valid_and_its_command_runs(run, tmp_path):
    unit = (ROOT / "examples" / "otio-shots-watch.service").read_text()
    program, *arguments = next(line for line in unit.splitlines() if line.startswith("ExecStart=")).split()
    (tmp_path / "watch.service").write_text(unit.replace(program, f"ExecStart={sys.executable}"))
    verified = subprocess.run(["systemd-analyze", "verify", tmp_path / "watch.service"], capture_output=True)
    assert verified.returncode == 0 and b"watch.service" not in verified.stderr
    arguments = [f"{tmp_path}{word}" if word.startswith("/") else word for word in arguments]
    os.makedirs(arguments[1])  # noqa: PTH103
    assert run(*arguments, "--once").exit_code == 0
