"""`detect` over folders and patterns, on this machine's cores and on a cluster."""

import json
import os
import socket
from pathlib import Path

import cv2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import batch_cores, cluster
from otio_shots.batch import processes
from otio_shots.batch.inputs import Found, output_folders
from tests.commands import CUTS, faults, files_in, put, shot_starts, start
from tests.videos import shots

ARCHIVE = ["a/clip.mp4", "a/deep/clip.mov", "b/clip.mp4", "b/other.mp4", "b/.hidden/clip.mp4", "b/notes.txt"]


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """Stand in a folder of empty files, whose failures show which were taken."""
    for name in ARCHIVE:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("names", "outputs"),
    [
        (["."], ["a/clip.mp4", "a/deep/clip.mov", "b/clip.mp4", "b/other.mp4"]),
        (["a"], ["clip.mp4", "deep/clip.mov"]),
        (["a", "b", "b/clip.mp4"], ["a/clip.mp4", "a/deep/clip.mov", "b/clip.mp4", "b/other.mp4"]),
        (["**/*.mp4"], ["a/clip.mp4", "b/clip.mp4", "b/other.mp4"]),
        (["b/*"], ["clip.mp4", "other.mp4"]),
        (["a/d*"], ["deep/clip.mov"]),
        (["b/*.txt"], ["notes.txt"]),
        (["a/clip.mp4", "b/other.mp4"], ["clip.mp4", "other.mp4"]),
        (["a/clip.mp4", "b/clip.mp4"], ["a/clip.mp4", "b/clip.mp4"]),
    ],
)
def test_where_outputs_go(run, archive, names, outputs):
    # Every video is skipped only if its output is looked for exactly here.
    for output in outputs:
        put(archive / "b" / "notes.txt", archive / ".out" / f"{output}.otio")
    result = run("detect", *names, "--output-dir", ".out", "--skip-existing")
    assert result.exit_code == 0
    assert result.stderr.split(": ")[1] == f"{len(outputs)} skipped\n"


@given(st.lists(st.tuples(st.lists(st.sampled_from("ab"), max_size=3), st.integers(-1, 3)), max_size=6))
def test_no_two_videos_share_an_output(places):
    videos = {
        Path(*folders, "clip.mp4"): None if depth < 0 else Path(*folders[:depth]) for folders, depth in places
    }
    folders = output_folders([Found(*found) for found in videos.items()], Path("out"))
    assert len(set(folders.values())) == len(videos)
    assert all(folder.is_relative_to("out") and ".." not in folder.parts for folder in folders.values())


@pytest.mark.parametrize(
    ("names", "output"),
    [
        (["."], "plates/a.1001.png.otio"),
        (["*/*.101?.png"], "plates/a.1001.png.otio"),
        (["plates/a.1007.png", "plates/a.1003.png"], "a.1001.png.otio"),
        (["plates/a.####.png"], "a.1001.png.otio"),
    ],
)
def test_an_image_sequence_is_one_video(run, tmp_path, monkeypatch, names, output):
    (tmp_path / "plates").mkdir()
    monkeypatch.chdir(tmp_path)
    for number, image in enumerate(shots(20, 20), 1001):
        cv2.imwrite(f"plates/a.{number}.png", image)
    refused = run("detect", *names, "--output-dir", "out")
    assert (refused.exit_code, len(refused.stderr.splitlines())) == (1, 1)
    for _ in range(2):
        assert run("detect", *names, "--rate", 24, "--output-dir", "out").exit_code == 0
    assert files_in(tmp_path / "out") == [output]
    assert shot_starts(tmp_path / "out" / output) == [0, 20]


@pytest.mark.parametrize("name", ["*.mxf", "empty"])
def test_finding_nothing_is_a_failure(run, archive, name):
    (archive / "empty").mkdir()
    result = run("detect", name)
    assert result.exit_code == 1
    assert f"{name}: " in result.stderr and "no video" in result.stderr


def test_resuming_writes_only_what_is_missing(run, three_shots, tmp_path):
    put(three_shots, *(tmp_path / "in" / folder / "clip.mp4" for folder in "abc"))
    out = tmp_path / "out"
    for name in ("a/clip.mp4.otio", "a/clip.mp4.json", "b/clip.mp4.otio"):
        put(three_shots, out / name).write_text("mine")
    options = ("--format", "otio,json", "--skip-existing", "--progress", "json")
    result = run("detect", tmp_path / "in", "--output-dir", out, *options)
    assert (result.exit_code, result.stderr.splitlines()[-1]) == (0, "3 videos: 2 done, 1 skipped")
    assert len(files_in(out)) == 6
    assert (out / "b" / "clip.mp4.otio").read_text() == "mine"
    assert shot_starts(out / "c" / "clip.mp4.otio") == CUTS
    last = {"done": 120, "total": 120, "video": str(tmp_path / "in" / "c" / "clip.mp4")}
    assert last in map(json.loads, result.stdout.splitlines())


def test_resuming_removes_what_a_killed_run_left(run, three_shots, tmp_path):
    put(three_shots, tmp_path / "clip.mp4", tmp_path / ".otio-shots-0123456789ab.tmp")
    run("detect", tmp_path, "--skip-existing")
    assert files_in(tmp_path) == ["clip.mp4", "clip.mp4.otio"]


@pytest.mark.parametrize("suffix", ["otio", "json", "csv"])
def test_a_later_run_does_not_take_the_output_of_a_namesake(run, three_shots, tmp_path, suffix):
    def detect(card, *more):
        return run("detect", tmp_path / card, "--output-dir", tmp_path / "out", "--format", suffix, *more)

    put(three_shots, tmp_path / "card1" / "C0001.mp4", tmp_path / "card2" / "C0001.mp4")
    detect("card1", "--paths", "relative")
    first = (tmp_path / "out" / f"C0001.mp4.{suffix}").read_bytes()
    for more in ([], ["--skip-existing"]):
        result = detect("card2", *more)
        assert result.exit_code == 1
        assert f"is the timeline of {tmp_path / 'card1' / 'C0001.mp4'}" in result.stderr
    assert (tmp_path / "out" / f"C0001.mp4.{suffix}").read_bytes() == first
    assert detect("card1", "--skip-existing").stderr == "1 video: 1 skipped\n"
    (tmp_path / "card1").rename(tmp_path / "moved")
    assert detect("moved").exit_code == 0


@pytest.mark.skipif(os.name != "posix", reason="the faults need POSIX")
def test_a_decoder_that_hangs_is_stopped(run, three_shots, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(faults(tmp_path))
    monkeypatch.setattr(processes, "STALL_SECONDS", 6)
    put(three_shots, tmp_path / "in" / "hang.mp4", tmp_path / "in" / "later.mp4")
    result = run("detect", tmp_path / "in", "--jobs", 2)
    assert result.exit_code == 1
    assert "hang.mp4: the decoder made no progress" in result.stderr
    assert shot_starts(tmp_path / "in" / "later.mp4.otio") == CUTS


def test_a_batch_starts_no_interpreter_for_each_file(tmp_path):
    batch_cores.make_clips(tmp_path, 6)
    assert batch_cores.processes_started(tmp_path, jobs=2) == 2
    assert batch_cores.processes_started(tmp_path / "0.mp4", jobs=2) == 0


def test_a_cluster_that_loses_a_worker_writes_the_local_timelines(tmp_path):
    # So few that the kill comes with the first job, which a slow test cannot miss.
    assert cluster.run(tmp_path, files=3) == []


def test_a_scheduler_with_no_workers_and_then_its_loss_get_a_line_each(three_shots, tmp_path):
    with cluster.scheduler(tmp_path) as (scheduler, address):
        batch = start("detect", three_shots, "--output-dir", tmp_path, "--scheduler", address)
        assert "no workers yet" in batch.stderr.readline()
        scheduler.kill()
        (line,) = batch.communicate(timeout=90)[1].splitlines()
    assert batch.returncode == 1
    assert line == f"otio-shots: {address}: the connection to the Dask scheduler was lost"


def test_tls_with_no_certificate_gets_one_line(three_shots, tmp_path):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tls://127.0.0.1:{ours.getsockname()[1]}"
        batch = start("detect", three_shots, "--output-dir", tmp_path, "--scheduler", address)
        (line,) = batch.communicate()[1].splitlines()
    assert batch.returncode == 1 and "TLS configuration" in line


def test_a_scheduler_that_is_not_there_is_named(run, three_shots, tmp_path, monkeypatch):
    monkeypatch.setattr("otio_shots.batch.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        result = run("detect", three_shots, "--output-dir", tmp_path, "--scheduler", address)
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1
    assert f"{address}: no Dask scheduler" in line
