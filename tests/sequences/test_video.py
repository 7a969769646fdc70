"""Sequences and set-ups of encoded videos."""

import json
from pathlib import Path

import pytest

import otio_shots
from tests.sequences.programmes import picture
from tests.videos import encode, ffmpeg

SAMPLE = Path(__file__).parents[2] / "samples" / "sample.mp4"


@pytest.mark.parametrize(
    "look", [None, "pad=iw:ih*4/3:0:oh/8", "transpose", "eq=contrast=0.4:saturation=0.3", "hue=s=0"]
)
def test_the_sample_has_two_sequences_and_returns_to_three_setups(tmp_path, look):
    video = SAMPLE
    if look:
        video = ffmpeg("-i", SAMPLE, "-an", "-vf", f"scale=320:180,{look}", tmp_path / "changed.mp4")
    found = otio_shots.detect(video)
    assert [sequence.start for sequence in found.sequences] == [0, found.shots[5].start]
    assert [shot.setup for shot in found.shots] == [1, 2, 3, 2, 1, 4, 5, 6, 4]


def test_export_regroups_as_detect_would_once_the_video_is_gone(tmp_path, run):
    script = ["r1", "r2"] * 3 + ["b1", "b2"] * 3 + ["g1", "g2"] * 3
    video = encode(tmp_path / "a.mp4", [picture(name) for name in script for _ in range(50)])
    run("detect", video, "-o", tmp_path / "a.otio", "-o", tmp_path / "default.json")
    run("detect", video, "-o", tmp_path / "low.json", "--sequence-threshold", 0)
    video.unlink()
    run("export", tmp_path / "a.otio", "-o", tmp_path / "again.json", "--sequence-threshold", 0)
    run("export", tmp_path / "low.json", "-o", tmp_path / "three.json", "--sequences", 3)

    def starts(name):
        return [each["start"] for each in json.loads((tmp_path / f"{name}.json").read_text())["sequences"]]

    assert starts("default") == starts("three") == [0, 300, 600]
    assert starts("low") == starts("again") == list(range(0, 900, 50))
