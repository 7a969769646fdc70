"""The events, from each kind of local source."""

import io
import json
import os
import threading
from fractions import Fraction
from itertools import pairwise

import cv2
import pytest

import otio_shots
from tests.commands import ROOT
from tests.stream.reading import (
    CUTS,
    FRAMES,
    command,
    cuts,
    detected,
    ending,
    named,
    piped,
    position,
    told,
    until,
)
from tests.videos import encode, ffmpeg, shots


def test_events_follow_the_schema(film, run):
    result = run("stream", film)
    events = [json.loads(line) for line in result.stdout.splitlines()]
    assert (result.exit_code, result.stderr, events) == (0, "", told(film))
    zero = {"frame": 0, "seconds": 0, "timecode": "00:00:00:00"}
    facts = {"version": 1, "source": str(film), "rate": "25", "width": 256, "height": 144}
    assert events[0] == {"event": "start", **zero, **facts}
    assert 0.5 < events[1].pop("confidence") <= 1
    place = {"frame": 40, "seconds": 1.6, "timecode": "00:00:01:15"}
    assert events[1] == {"event": "boundary", **place, "kind": "cut", "first": 40, "last": 40}
    assert events[2] == {"event": "shot", **zero, "start": 0, "end": 40, "black": False}
    assert named(events, "sequence")[0]["provisional"] is True
    place = {"frame": 150, "seconds": 6, "timecode": "00:00:06:00"}
    assert events[-1] == {"event": "end", **place, "reason": "ended", "shots": 4, "damaged": False}


def test_the_findings_are_those_of_detect():
    sample = ROOT / "samples" / "sample.mp4"
    expected = detected(sample)
    with otio_shots.stream(sample) as stream:
        events = list(stream)
    assert stream.detection() == expected
    boundaries = [
        (each["frame"], each["kind"], each["first"], each["last"]) for each in named(events, "boundary")
    ]
    assert boundaries == [
        (s.start, s.boundary.kind, s.boundary.first, s.boundary.last) for s in expected.shots[1:]
    ]
    for name in ("shot", "sequence"):
        spans = [(event["start"], event["end"]) for event in named(events, name)]
        assert spans == list(pairwise([0, *(end for _, end in spans[:-1]), 480]))


def test_timecode_counts_from_the_embedded_one(three_shots, tmp_path):
    video = ffmpeg("-i", three_shots, "-c", "copy", "-timecode", "09:58:59;00", tmp_path / "camera.mov")
    assert named(told(video), "boundary")[0]["timecode"] == "09:59:00;12"


@pytest.mark.parametrize("suffix", [".ts", ".mkv", ".y4m", ".nut"])
def test_standard_input(film, tmp_path, suffix):
    video = ffmpeg("-i", film, *["-c", "copy"] * (suffix != ".y4m"), tmp_path / f"film{suffix}")
    with command("-") as (process, _):
        output, errors = process.communicate(video.read_bytes())
    events = list(map(json.loads, output.splitlines()))
    assert (process.returncode, errors, events[0]["source"]) == (0, b"", "standard input")
    assert (cuts(events), ending(events)) == (CUTS, ("end", "ended", FRAMES, False))


def test_a_cut_is_told_before_a_second_more_has_come(transport):
    with command("-") as (process, events):
        process.stdin.write(transport.read_bytes()[: position(transport, 40 + 25)])
        assert cuts(until(events, "boundary")) == [40]


def test_file_objects(film, transport):
    expected = told(film)[1:]
    with film.open("rb") as file:
        assert told(file)[1:] == expected
        assert not file.closed
    assert told(io.BytesIO(film.read_bytes()))[1:] == expected
    assert told(piped(transport.read_bytes()))[1:] == expected
    assert told(film.as_uri())[1:] == expected


def test_an_image_sequence(tmp_path):
    for number, image in enumerate(shots(20, 20), 1001):
        cv2.imwrite(str(tmp_path / f"a.{number}.png"), image)
    with otio_shots.stream(tmp_path / "a.1007.png", rate=24) as stream:
        assert cuts(list(stream)) == [20]
    assert stream.detection() == detected(tmp_path / "a.1007.png", rate=24)
    with pytest.raises(otio_shots.InputError, match="cannot be recorded"):
        told(tmp_path / "a.1007.png", rate=24, record=tmp_path / "copy.mkv")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="POSIX only")
def test_a_named_pipe(transport, tmp_path):
    os.mkfifo(tmp_path / "feed")
    threading.Thread(
        target=(tmp_path / "feed").write_bytes, args=[transport.read_bytes()], daemon=True
    ).start()
    assert cuts(told(tmp_path / "feed")) == CUTS


@pytest.mark.parametrize("rate", [5, Fraction(24000, 1001), Fraction(60000, 1001)])
@pytest.mark.parametrize("suffix", [".ts", ".mkv"])
def test_other_rates(tmp_path, rate, suffix):
    video = encode(tmp_path / f"film{suffix}", shots(41, 40), rate, preset="veryfast")
    events = told(piped(video.read_bytes()))
    assert (events[0]["rate"], cuts(events), events[-1]["frame"]) == (str(rate), [41], 81)


def test_a_range_ends_a_source_that_goes_on(transport, hold):
    for source in (transport, piped(transport.read_bytes(), hold)):
        events = told(source, start="2s", end="100f")
        assert (events[0]["frame"], cuts(events), ending(events)) == (50, [80], ("end", "ended", 100, False))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (lambda: piped(b"no video\n" * 999), "file object: not a video"),
        (lambda: piped(), "file object: not a video"),
        (lambda: io.StringIO("text"), "binary mode"),
        (lambda: "absent.mp4", "absent.mp4: no such file"),
    ],
)
def test_bad_sources(source, message):
    with pytest.raises(otio_shots.InputError, match=message):
        told(source())


def test_an_mp4_with_its_index_last_cannot_be_piped(film, tmp_path):
    long = ffmpeg("-i", film, "-an", "-qp", 0, "-g", 1, "-preset", "ultrafast", tmp_path / "long.mp4")
    with pytest.raises(otio_shots.InputError, match=r"MPEG-TS or Matroska"):
        told(piped(long.read_bytes()))


@pytest.mark.parametrize(
    "arguments",
    [
        ["--timeout", "0"],
        ["--reconnect", "nan"],
        ["--record", "-"],
        ["--record", "copy.avi"],
        ["-o", "cuts.json", "--events", "cuts.json"],
    ],
)
def test_bad_options(film, run, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run("stream", film, *arguments)
    assert (result.exit_code, result.stdout, list(tmp_path.iterdir())) == (2, "", [])
