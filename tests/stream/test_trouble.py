"""Streams that stall, jump, wrap, change and lose packets."""

import random

import cv2
import pytest

import otio_shots
from tests.stream.reading import (
    CUTS,
    FRAMES,
    TS_PACKET,
    clips,
    cuts,
    detected,
    detected_cuts,
    ending,
    named,
    piped,
    position,
    told,
)
from tests.videos import encode, ffmpeg, take

WRAP_SECONDS = 2**33 / 90000


def shifted(video, seconds, folder):
    return ffmpeg(
        "-i", video, "-c", "copy", "-output_ts_offset", seconds, folder / f"{seconds}.ts"
    ).read_bytes()


def test_a_stall_times_out(transport, tmp_path, hold):
    source = piped(transport.read_bytes()[: position(transport, 100)], hold)
    events = told(source, timeout=0.5, output=tmp_path / "live.otio")
    assert (cuts(events), ending(events)) == ([40, 80], ("end", "lost", 100, True))
    assert "nothing arrived for 0.5 seconds" in named(events, "damage")[0]["reason"]
    assert "the source was lost" in (tmp_path / "live.otio").read_text()


def test_a_source_that_never_starts_times_out(hold):
    with pytest.raises(otio_shots.InputError, match=r"nothing arrived for 0\.2 seconds"):
        told(piped(hold), timeout=0.2)


@pytest.mark.parametrize("suffix", [None, ".ts", ".mkv", ".mp4"])
@pytest.mark.parametrize("leap", [-500, 500])
def test_a_jump_continues_at_the_next_frame(film, tmp_path, leap, suffix):
    recording = suffix and tmp_path / f"live{suffix}"
    events = told(
        piped(shifted(film, 1000, tmp_path), shifted(film, 1006 + leap, tmp_path)), record=recording
    )
    expected = [*CUTS, FRAMES, *(FRAMES + cut for cut in CUTS)]
    assert (cuts(events), ending(events)) == (expected, ("end", "ended", 2 * FRAMES, False))
    (gap,) = named(events, "gap")
    assert (gap["frame"], gap["reason"], round(gap["gap_seconds"])) == (FRAMES, "timestamps", leap)
    assert not recording or detected_cuts(recording) == expected


def test_a_short_gap_keeps_its_length(film, tmp_path):
    events = told(
        piped(shifted(film, 100, tmp_path), shifted(film, 108, tmp_path)), record=tmp_path / "a.mkv"
    )
    assert cuts(events) == detected_cuts(tmp_path / "a.mkv") == [*CUTS, 200, *(200 + cut for cut in CUTS)]
    assert not named(events, "gap")


def test_a_wrap_is_no_gap(film, tmp_path):
    events = told(piped(shifted(film, WRAP_SECONDS - 4, tmp_path)), record=tmp_path / "live.mkv")
    assert cuts(events) == detected_cuts(tmp_path / "live.mkv") == CUTS
    assert (named(events, "gap"), events[-1]["frame"]) == ([], FRAMES)


@pytest.mark.parametrize("suffix", [".ts", ".mkv", ".mp4"])
def test_a_change_of_size(tmp_path, suffix):
    frames = take(0, 100, (512, 288)) + take(1, 40, (512, 288))
    small = [cv2.resize(frame, (256, 144), interpolation=cv2.INTER_AREA) for frame in frames[:50]]
    parts = [encode(tmp_path / f"{len(part)}.ts", part, preset="veryfast") for part in (small, frames[50:])]
    events = told(piped(*(part.read_bytes() for part in parts)), record=tmp_path / f"live{suffix}")
    assert cuts(events) == detected_cuts(tmp_path / f"live{suffix}") == [100]
    assert ending(events) == ("end", "ended", 140, False)


def test_lost_packets_are_damage_and_move_no_later_cut(transport, tmp_path):
    data, key = transport.read_bytes(), position(transport, 50)
    events = told(
        piped(data[: key + 3 * TS_PACKET], data[key + 10 * TS_PACKET :]), output=tmp_path / "a.otio"
    )
    assert (cuts(events), ending(events)) == (CUTS, ("end", "ended", FRAMES, True))
    assert [(damage["start"], damage["end"]) for damage in named(events, "damage")] == [(50, 75)]
    assert "Damaged" in (tmp_path / "a.otio").read_text()


@pytest.mark.parametrize("seed", range(8))
def test_any_loss_gives_the_timeline_of_its_recording(transport, tmp_path, seed):
    data, chance, size = transport.read_bytes() * 2, random.Random(seed), 7 * TS_PACKET
    kept = [data[at : at + size] for at in range(0, len(data), size) if at < 20000 or chance.random() > 0.05]
    recording = tmp_path / f"live{'.ts' if seed % 2 else '.mkv'}"
    told(piped(*kept), record=recording, output=tmp_path / "live.otio")
    spans = [clip[1:] for clip in clips(tmp_path / "live.otio")]
    assert spans == [(shot.start, shot.end) for shot in detected(recording).shots]
    assert spans[-1][1] > 280
