"""A watcher that keeps running, as a process of its own."""

import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from benchmarks import watch_idle, watch_kills
from tests.commands import CUTS, faults, files_in, put, shot_starts, start, wait_until
from tests.videos import ffmpeg

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses the signals and file events of Linux")


@pytest.fixture
def drop(tmp_path):
    (tmp_path / "drop").mkdir()
    return tmp_path / "drop"


@pytest.fixture
def watcher(drop):
    """Start a watcher, and return it with its first line."""
    started = []

    def begin(*arguments, **options):
        started.append(start("watch", drop, "--settle", 0.2, "--jobs", 1, *arguments, **options))
        return started[-1], started[-1].stderr.readline()

    yield begin
    for process in started:
        with process:
            process.kill()


def test_events_alone_find_arrivals_and_a_paused_copy_waits(run, watcher, drop, three_shots, tmp_path):
    # Cut between packets, a transport stream shows no sign of being incomplete.
    stream = ffmpeg("-i", three_shots, "-an", "-c", "copy", tmp_path / "whole.ts").read_bytes()
    half = len(stream) // 376 * 188
    process, _ = watcher("--rescan", 3600)
    put(three_shots, drop / "first.mp4")
    assert "first.mp4: 3 shots" in process.stderr.readline()
    with (drop / "paused.ts").open("wb", 0) as copy:
        copy.write(stream[:half])
        put(three_shots, tmp_path / "card" / "deep" / "a.mp4")
        (tmp_path / "card").rename(drop / "card")
        assert "a.mp4: 3 shots" in process.stderr.readline()
        time.sleep(1)
        assert "pending  paused.ts" in run("watch", drop, "--status").stdout
        copy.write(stream[half:])
    assert "paused.ts: 3 shots" in process.stderr.readline()
    assert shot_starts(drop / "paused.ts.otio") == CUTS
    process.terminate()
    assert (process.communicate()[1], process.returncode) == ("", 0)


def test_a_change_of_permissions_or_time_is_no_open_copy(watcher, drop, three_shots):
    process, _ = watcher("--rescan", 3600)
    shutil.copy(three_shots, drop / "a.mp4")
    assert "a.mp4: 3 shots" in process.stderr.readline()
    (drop / "a.mp4").touch()
    wait_until(lambda: (drop / "a.mp4.otio").stat().st_mtime > (drop / "a.mp4").stat().st_mtime)


def test_job_processes_that_die_while_idle_are_not_held_against_a_video(watcher, drop, three_shots):
    put(three_shots, drop / "a.mp4", drop / "b.mp4")
    process, _ = watcher("--jobs", 2)
    assert all("3 shots" in process.stderr.readline() for _ in "ab")
    for child in psutil.Process(process.pid).children():
        child.kill()
    put(three_shots, drop / "c.mp4")
    assert "c.mp4: 3 shots" in process.stderr.readline()


def test_lost_events_bring_a_rescan(watcher, drop, three_shots):
    put(three_shots, drop / "first.mp4")
    process, _ = watcher("--rescan", 3600)
    process.stderr.readline()
    process.send_signal(signal.SIGSTOP)
    for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 2):
        (drop / f"{number % 2}.txt").touch()
    put(three_shots, drop / "a.mp4")
    process.send_signal(signal.SIGCONT)
    wait_until((drop / "a.mp4.otio").exists)


def test_a_rescan_finds_a_change_that_sends_no_event(watcher, drop, three_shots, tmp_path):
    (drop / "linked.mp4").symlink_to(tmp_path / "elsewhere.mp4")
    process, _ = watcher("--rescan", 0.2)
    time.sleep(0.5)
    put(three_shots, tmp_path / "elsewhere.part").rename(tmp_path / "elsewhere.mp4")
    assert "linked.mp4: 3 shots" in process.stderr.readline()


def test_a_second_watcher_stands_by_and_takes_over(run, watcher, drop, three_shots):
    first, _ = watcher()
    second, line = watcher()
    assert "standing by" in line
    put(three_shots, drop / "a.mp4")
    assert run("watch", drop, "--once").exit_code == 0
    assert shot_starts(drop / "a.mp4.otio") == CUTS
    first.kill()
    put(three_shots, drop / "b.mp4")
    assert "watching" in second.stderr.readline()
    assert "b.mp4: 3 shots" in second.stderr.readline()
    second.send_signal(signal.SIGINT)
    assert (second.communicate()[1], second.returncode) == ("", 0)


def test_a_watcher_of_another_folder_is_refused_and_does_not_stand_by(run, watcher, tmp_path):
    watcher("--output-dir", tmp_path / "out")
    wait_until(
        lambda: "its own" in run("watch", tmp_path, "--output-dir", tmp_path / "out", "--status").stderr
    )
    result = run("watch", tmp_path, "--output-dir", tmp_path / "out", "--once")
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1 and "its own --output-dir" in line


def test_a_kill_in_mid_write_leaves_no_process_and_no_leftover(run, watcher, drop, three_shots, tmp_path):
    put(three_shots, drop / "slow-write.mp4")
    process, _ = watcher(import_path=[faults(tmp_path)])
    wait_until(lambda: list(drop.glob(".*.tmp")))
    (child,) = psutil.Process(process.pid).children()
    process.kill()
    wait_until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE, seconds=30)
    assert run("watch", drop, "--once", "--settle", 0).exit_code == 0
    assert [name for name in files_in(drop) if "watch.db" not in name] == [
        "slow-write.mp4",
        "slow-write.mp4.otio",
    ]


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=256k", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("needs the right to mount a tmpfs")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_loses_nothing_and_is_retried(run, small_disk, watcher, drop, three_shots):
    (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free))
    process, _ = watcher("--output-dir", small_disk)
    put(three_shots, drop / "a.mp4")
    assert "watch.db: cannot be written" in process.stderr.readline()
    assert "a.mp4.otio: cannot be written: no space left" in process.stderr.readline()
    assert [name for name in files_in(small_disk) if "watch.db" not in name] == ["filler"]
    (small_disk / "filler").unlink()
    assert "a.mp4: 3 shots" in process.stderr.readline()
    assert shot_starts(small_disk / "a.mp4.otio") == CUTS
    assert run("watch", drop, "--output-dir", small_disk, "--status").stdout == "done     a.mp4\n"


@pytest.mark.skipif(not shutil.which("rsync"), reason="needs rsync")
def test_every_way_of_arriving_survives_kills(tmp_path):
    assert watch_kills.run(tmp_path, files=14, bad=4, kills=2) == []


def test_an_idle_watcher_redoes_nothing(tmp_path):
    figures = watch_idle.run(tmp_path, files=300, idle_seconds=1, arrivals=1)
    assert (figures["timelines written"], figures["other messages"]) == (1, 0)
