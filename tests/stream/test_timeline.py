"""The timeline on disk, and each way for a stream to end."""

import signal
import subprocess
import sys

import pytest

import otio_shots
from tests.commands import environment, files_in, shot_starts, wait_until
from tests.stream.reading import (
    CUTS,
    clips,
    command,
    detected_cuts,
    ending,
    named,
    piped,
    position,
    told,
    until,
)

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends signals")


def test_the_last_timeline_is_that_of_detect(film, run, tmp_path):
    for name, arguments in (("detect", ["--every-frame"]), ("stream", [])):
        outputs = ["-o", tmp_path / name / "cuts.otio", "-o", tmp_path / name / "cuts.edl"]
        assert run(name, film, *outputs, "--timecode", "10:00:00:00", *arguments).exit_code == 0
    assert files_in(tmp_path / "stream") == ["cuts.edl", "cuts.otio"]
    for name in ("cuts.edl", "cuts.otio"):
        assert (tmp_path / "stream" / name).read_bytes() == (tmp_path / "detect" / name).read_bytes()


def test_the_timeline_grows_and_outlives_a_kill(transport, tmp_path):
    data, middle, output = transport.read_bytes(), position(transport, 70), tmp_path / "live.otio"
    with command("-", "-o", output, "--record", tmp_path / "live.ts") as (process, _):
        process.stdin.write(data[:middle])
        wait_until(lambda: output.exists() and shot_starts(output) == [0, 40])
        with output.open() as earlier:
            process.stdin.write(data[middle:])
            wait_until(lambda: shot_starts(output) == [0, *CUTS])
            assert "Shot 004" not in earlier.read()
    assert detected_cuts(tmp_path / "live.ts") == CUTS


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_completes_everything(transport, tmp_path, name):
    output, recording = tmp_path / "live.otio", tmp_path / "live.mp4"
    with command("-", "-o", output, "--record", recording) as (process, events):
        process.stdin.write(transport.read_bytes()[: position(transport, 75)])
        until(events, "boundary")
        process.send_signal(getattr(signal, name))
        _, reason, end, _ = ending(list(events))
        assert (process.wait(), process.stderr.read(), reason) == (0, b"", "stopped")
    assert clips(output) == [(str(recording), 0, 40), (str(recording), 40, end)]
    assert otio_shots.detect(recording).media.frames == end
    assert files_in(tmp_path) == ["live.mp4", "live.otio"]


def test_a_closed_pipe_ends_it_quietly(transport, tmp_path):
    data, middle = transport.read_bytes(), position(transport, 30)
    with command("-", "-o", tmp_path / "live.otio") as (process, events):
        process.stdin.write(data[:middle])
        until(events, "start")
        process.stdout.close()
        process.stdin.write(data[middle : position(transport, 75)])
        assert (process.wait(), process.stderr.read()) == (0, b"")
    assert shot_starts(tmp_path / "live.otio") == [0, 40]


def test_leaving_the_loop_completes_the_timeline(transport, tmp_path, hold):
    for event in otio_shots.stream(piped(transport.read_bytes(), hold), output=tmp_path / "live.otio"):
        if event["frame"] == 115:
            break
    assert shot_starts(tmp_path / "live.otio") == [0, *CUTS]


def test_exiting_completes_the_timeline(transport, tmp_path):
    script = """
import sys, otio_shots
events = otio_shots.stream(sys.argv[1], output=sys.argv[2])
next(event for event in events if event["frame"] == 115)
"""
    arguments = [sys.executable, "-c", script, transport, tmp_path / "live.otio"]
    result = subprocess.run(arguments, env=environment(), capture_output=True)
    assert (result.returncode, result.stderr, shot_starts(tmp_path / "live.otio")) == (0, b"", [0, *CUTS])


def test_a_failed_write_is_a_warning_and_is_tried_again(transport, tmp_path, hold):
    folder = tmp_path / "share"
    events = otio_shots.stream(piped(transport.read_bytes(), hold), output=folder / "live.otio")
    folder.touch()
    assert "cannot be written" in until(events, "warning")[-1]["message"]
    folder.unlink()
    hold.set()
    assert not named(list(events), "warning")
    assert shot_starts(folder / "live.otio") == [0, *CUTS]


def test_an_output_that_cannot_be_written_is_refused_at_once(film, tmp_path):
    (tmp_path / "live.otio").mkdir()
    with pytest.raises(otio_shots.OutputError, match="it is a folder"):
        otio_shots.stream(film, output=tmp_path / "live.otio")


def test_a_review_page_needs_pictures(transport, tmp_path):
    with pytest.raises(otio_shots.OptionError, match="needs a recording"):
        otio_shots.stream(piped(), output=tmp_path / "live.html")
    told(piped(transport.read_bytes()), output=tmp_path / "live.html", record=tmp_path / "live.mp4")
    assert files_in(tmp_path) == ["live.html", "live.mp4"]


def test_a_bad_source_leaves_earlier_files_alone(tmp_path, run):
    for name in ("live.otio", "events.jsonl"):
        (tmp_path / name).write_text("earlier")
    files = [
        "-o",
        tmp_path / "live.otio",
        "--events",
        tmp_path / "events.jsonl",
        "--record",
        tmp_path / "a.ts",
    ]
    assert run("stream", tmp_path / "absent.ts", *files).exit_code == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"] * 2


def test_a_truncated_file_is_damaged(three_shots, tmp_path):
    (tmp_path / "half.mp4").write_bytes(three_shots.read_bytes()[: position(three_shots, 70)])
    events = told(tmp_path / "half.mp4")
    assert events[-1]["damaged"]
    assert "ends early" in named(events, "damage")[-1]["reason"]
