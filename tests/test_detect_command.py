import json
import os
import re
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from otio_shots import __version__
from tests.commands import (
    COMMAND,
    CUTS,
    environment,
    faults,
    files_in,
    put,
    run_obeying_permissions,
    shot_starts,
    start,
    wait_until,
)
from tests.videos import ffmpeg

posix = pytest.mark.skipif(os.name != "posix", reason="needs terminals, signals and limits of POSIX")


@pytest.fixture
def video(three_shots, tmp_path):
    return put(three_shots, tmp_path / "work" / "clip.mp4")


@pytest.fixture
def timeline(video):
    return video.with_name("clip.mp4.otio")


def truncate(video, path):
    path.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    return path


def test_writes_beside_the_video_and_says_so_in_one_line(run, video, timeline):
    result = run("detect", video)
    assert (result.exit_code, result.stdout) == (0, "")
    assert re.fullmatch(
        rf"{re.escape(str(video))}: 3 shots, \d sequences? -> {re.escape(str(timeline))}\n", result.stderr
    )
    assert shot_starts(timeline) == CUTS
    assert files_in(video.parent) == ["clip.mp4", "clip.mp4.otio"]


def test_quiet_prints_only_errors(run, video):
    assert run("detect", "--quiet", video).output == ""
    assert "gone.mp4" in run("detect", "--quiet", video.with_name("gone.mp4")).stderr


def test_version(run):
    assert run("--version").stdout == f"otio-shots {__version__}\n"


def test_several_formats_by_name_or_by_suffix(run, video, tmp_path):
    run("detect", video, "--format", "otio,json", "--output-dir", tmp_path / "out")
    run("detect", video, "-o", tmp_path / "out" / "a.otio", "-o", tmp_path / "out" / "b.json")
    assert files_in(tmp_path / "out") == ["a.otio", "b.json", "clip.mp4.json", "clip.mp4.otio"]


def test_relinks_and_takes_a_timecode(run, video, timeline):
    run("detect", video, "--path-map", f"{video.parent}=/Volumes/media", "--timecode", "01:00:00:00")
    clip = json.loads(timeline.read_text())["tracks"]["children"][0]["children"][0]
    assert clip["media_references"]["DEFAULT_MEDIA"]["target_url"] == "/Volumes/media/clip.mp4"
    assert clip["source_range"]["start_time"]["value"] == 108000


@pytest.mark.parametrize(
    "arguments",
    [
        ("--no-such-option",),
        ("-o", "a.otio", "other.mp4"),
        ("-o", "a.otio", "--output-dir", "out"),
        ("-o", "a.otio", "--format", "json"),
        ("-o", "a.doc"),
        ("--format", "doc"),
        ("--jobs", "0"),
        ("--sensitivity", "7"),
    ],
)
def test_wrong_usage_exits_2(run, video, arguments, monkeypatch):
    monkeypatch.chdir(video.parent)
    assert run("detect", video, *arguments).exit_code == 2
    assert files_in(video.parent) == ["clip.mp4"]


BAD = {
    "missing.mp4": (lambda path: None, "no such file"),
    "empty.mp4": (lambda path: path.touch(), "empty"),
    "text.mp4": (lambda path: path.write_text("not a picture\n" * 99), "not a video"),
    "audio.mp4": (lambda path: ffmpeg("-f", "lavfi", "-i", "sine=d=0.2", path), "only audio"),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_input_gets_one_line_and_exit_1(run, tmp_path, name):
    make, cause = BAD[name]
    make(tmp_path / name)
    result = run("detect", tmp_path / name)
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1
    assert cause in line.split(f"{name}: ")[1]
    assert not list(tmp_path.glob("*.otio"))


def test_unwritable_output_is_named(run, video):
    result = run("detect", video, "--output-dir", video / "below a file")
    assert result.exit_code == 1
    assert "clip.mp4.otio: cannot be written" in result.stderr


def test_damage_exits_3_with_a_timeline(run, video):
    half = truncate(video, video.with_name("half.mp4"))
    result = run("detect", half, video)
    assert result.exit_code == 3
    assert "half.mp4: damaged at frames" in result.stderr
    assert "Damaged" in half.with_name("half.mp4.otio").read_text()


def test_batch_goes_on_past_bad_input_and_exits_1(run, video, timeline):
    for name, (make, _) in BAD.items():
        make(video.with_name(name))
    half = truncate(video, video.with_name("half.mp4"))
    result = run("detect", *map(video.with_name, BAD), half, video)
    assert result.exit_code == 1
    assert all(result.stderr.count(f"{name}: ") == 1 for name in BAD)
    assert result.stderr.splitlines()[-1] == "6 videos: 1 done, 4 failed, 1 damaged"
    assert shot_starts(timeline) == CUTS


def test_only_our_unedited_output_is_replaced_without_force(run, video, timeline):
    run("detect", video, "--end", "60f")
    assert run("detect", video).exit_code == 0
    assert shot_starts(timeline) == CUTS
    edited = timeline.read_text().replace("Shot 002", "The kiss")
    timeline.write_text(edited)
    result = run("detect", video)
    assert (result.exit_code, timeline.read_text()) == (1, edited)
    assert "--force" in result.stderr
    assert run("detect", video, "--force").exit_code == 0
    assert "The kiss" not in timeline.read_text()


def test_the_source_is_never_replaced(run, video, timeline):
    before = video.read_bytes()
    timeline.symlink_to(video)
    for arguments in (["--force"], ["-o", timeline, "--force"]):
        result = run("detect", video, *arguments)
        assert (result.exit_code, video.read_bytes()) == (1, before)
        assert "is the source" in result.stderr


@pytest.mark.parametrize("name", ["-take.mp4", "--force", "-q", "clip[1].mp4", "cl*.mp4", "http:clip.mp4"])
@posix
def test_a_name_that_exists_is_no_option_or_pattern(run, video, name, monkeypatch):
    put(video, video.with_name(name), video.with_name("clip1.mp4"))
    monkeypatch.chdir(video.parent)
    assert run("detect", name).exit_code == 0
    assert [path.name for path in video.parent.glob("*.otio")] == [f"{name}.otio"]


def test_a_name_too_long_to_exist_gets_one_line(run, tmp_path):
    result = run("detect", tmp_path / f"{'x' * 300}.mp4")
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)


def test_progress_as_json_lines(run, video):
    lines = [json.loads(line) for line in run("detect", video, "--progress", "json").stdout.splitlines()]
    done = [line["done"] for line in lines]
    assert 2 <= len(lines) < 120
    assert done == sorted(done)
    assert lines[-1] == {"done": 120, "total": 120}


def on_a_terminal(*arguments):
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    shown = b""
    with start("detect", *arguments, stderr=theirs), os.fdopen(ours, "rb", 0) as terminal, suppress(OSError):
        os.close(theirs)
        while chunk := terminal.read(4096):
            shown += chunk
    return shown.decode()


@posix
def test_a_terminal_gets_one_bar_with_the_time_left(video):
    assert re.search(r"100%\|.*\| \d\d:\d\d, \d\d:\d\d left", on_a_terminal(video))
    assert on_a_terminal(video, "--quiet") == ""
    put(video, video.with_name("second.mp4"))
    assert re.search(r"0/2 videos: +0%.*1/2 videos.*2/2 videos: 100%", on_a_terminal(video.parent), re.S)


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments]
    imports = subprocess.run(command, env=environment(), capture_output=True, text=True, check=True).stderr
    return set(re.findall(r"\| +([\w.]+)$", imports, re.M))


HEAVY = {"av", "cv2", "numpy", "opentimelineio", "sklearn", "distributed"}


@pytest.mark.parametrize("command", [[], ["detect"], ["watch"]])
def test_help_loads_nothing_heavy(command):
    loaded = imported_by(*command, "--help")
    assert "click" in loaded
    assert not loaded & (HEAVY | {"watchdog", "psutil", "tqdm"})


def test_a_batch_leaves_the_libraries_to_its_job_processes(video):
    put(video, video.with_name("second.mp4"))
    loaded = imported_by("detect", video.parent, "--jobs", "1")
    assert "otio_shots.batch.workers" in loaded
    assert not loaded & HEAVY


def test_one_file_loads_nothing_that_only_batches_need(video):
    loaded = imported_by("detect", video)
    assert "av" in loaded
    unwanted = {"tqdm", "watchdog", "distributed", "filelock", "sqlite3", "otio_shots.batch.workers"}
    assert not loaded & unwanted


@posix
@pytest.mark.parametrize(("count", "stop"), [(1, "SIGINT"), (2, "SIGINT"), (1, "SIGTERM")])
def test_a_stop_in_mid_write_leaves_the_earlier_output(run, three_shots, tmp_path, count, stop):
    folder = tmp_path / "work"
    put(three_shots, *(folder / f"slow-write{number}.mp4" for number in range(count)))
    run("detect", folder / "slow-write0.mp4", "--end", "60f")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    process = start("detect", folder, import_path=[faults(tmp_path)], start_new_session=True)
    wait_until(lambda: any(path.stat().st_size for path in folder.glob(".*.tmp")))
    os.killpg(process.pid, signal.Signals[stop])
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 1
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@posix
def test_a_write_that_runs_out_of_room_leaves_the_earlier_output(run, video, timeline):
    import resource

    run("detect", video, "--end", "60f")
    before = timeline.read_bytes()
    process = start("detect", video, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)))
    (line,) = process.communicate()[1].splitlines()
    assert "clip.mp4.otio: cannot be written" in line
    assert (process.returncode, timeline.read_bytes()) == (1, before)
    assert files_in(video.parent) == ["clip.mp4", "clip.mp4.otio"]


@pytest.mark.skipif(sys.platform != "linux", reason="makes root obey permissions with setpriv")
def test_a_read_only_folder_leaves_the_earlier_output(run, video, timeline):
    run("detect", video, "--end", "60f")
    before = timeline.read_bytes()
    video.parent.chmod(0o555)
    result = run_obeying_permissions("detect", video)
    video.parent.chmod(0o755)
    assert "clip.mp4.otio: cannot be written" in result.stderr
    assert (result.returncode, timeline.read_bytes()) == (1, before)
    assert files_in(video.parent) == ["clip.mp4", "clip.mp4.otio"]
