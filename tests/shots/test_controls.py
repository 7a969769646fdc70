"""The options that steer the detector, and how soon it answers."""

from fractions import Fraction
from itertools import pairwise

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import otio_shots
from otio_shots.options import Options
from otio_shots.shots.finder import LIVE_BLOCK, BoundaryFinder
from otio_shots.shots.shortest import ShortestShot
from otio_shots.shots.weights import SHIPPED
from otio_shots.values import Boundary, Thumbnail
from tests.shots.test_boundaries import blend, starts
from tests.videos import encode, shots, take

SMALL = (128, 72)


@pytest.fixture(scope="module")
def uneven(tmp_path_factory):
    return encode(tmp_path_factory.mktemp("uneven") / "clip.mp4", shots(6, 40, 5, 40, 7))


def test_min_shot_is_off_by_default_and_covers_both_ends(uneven):
    assert starts(otio_shots.detect(uneven)) == [0, 6, 46, 51, 91]
    assert starts(otio_shots.detect(uneven, min_shot="0.5s")) in ([0, 46], [0, 51])


@given(st.sets(st.integers(1, 199), max_size=30), st.integers(1, 40), st.randoms())
def test_min_shot_leaves_no_short_shot_and_drops_no_lone_boundary(frames, least, random):
    boundaries = [Boundary(frame, "cut", frame, frame, random.random()) for frame in sorted(frames)]
    kept = [boundary.frame for boundary in ShortestShot(least, 0).advance(boundaries, 200)]
    assert all(end - start >= least for start, end in pairwise([0, *kept, 200]))
    lone = {f for f in frames if all(abs(f - other) >= least for other in {0, 200, *frames} - {f})}
    assert lone <= set(kept) <= frames


def test_sensitivity_moves_the_threshold(tmp_path):
    frames = take(1, 400)
    jumps = [
        frame
        for part, skip in enumerate([0, 2, 5, 9, 15, 24, 36])
        for frame in frames[skip + 40 * part :][:30]
    ]
    video = encode(tmp_path / "jumps.mp4", jumps)
    few, many = (set(starts(otio_shots.detect(video, sensitivity=value))) for value in (0, 1))
    assert few < many


def test_crop_looks_at_one_part(tmp_path):
    frames = [np.hstack(pair) for pair in zip(shots(30, 60), shots(60, 30), strict=True)]
    video = encode(tmp_path / "split_screen.mp4", frames)
    assert starts(otio_shots.detect(video, crop="0,0,256,144")) == [0, 30]
    assert starts(otio_shots.detect(video, crop=(256, 0, 256, 144))) == [0, 60]


def test_other_weights_are_used_and_bad_ones_refused(uneven, tmp_path, run):
    weights = dict(np.load(SHIPPED))
    weights["proposer.output.bias"] -= 100
    np.savez(tmp_path / "deaf.npz", **weights)
    assert starts(otio_shots.detect(uneven, model=tmp_path / "deaf.npz")) == [0]
    np.savez(tmp_path / "other.npz", weight=np.ones(3))
    np.savez(tmp_path / "pickled.npz", weight=np.array([print]))
    for name, cause in (
        ("other.npz", "do not fit"),
        ("pickled.npz", "not a file of"),
        ("gone.npz", "no such"),
    ):
        result = run("detect", uneven, "--model", tmp_path / name, "-o", tmp_path / "out.otio")
        assert result.exit_code == 1
        assert name in result.output and cause in result.output


def edited(rate):
    """A cut at 2 seconds, and a dissolve from 4 to 5."""
    first, second, third = (take(seed, 3 * rate, SMALL, rate) for seed in (1, 2, 3))
    tail = [third[-1]] * rate
    return (
        first[: 2 * rate] + second[: 2 * rate] + blend(second[2 * rate :], third[:rate]) + third[rate:] + tail
    )


def heard(frames, rate, block):
    """Return each boundary with the frame that made it certain."""
    finder = BoundaryFinder(Fraction(rate), Options(), block=block)
    return [(found, item[0]) for item in enumerate(frames) for found in finder.push(Thumbnail(*item))] + [
        (found, len(frames)) for found in finder.finish(len(frames))
    ]


@pytest.mark.parametrize("rate", [12, 20, 24, 30, 40, 60, 120])
def test_a_cut_is_final_within_one_second_and_a_dissolve_within_two(rate):
    (cut, cut_heard), (dissolve, dissolve_heard) = heard(edited(rate), rate, LIVE_BLOCK)
    assert cut.frame == 2 * rate and cut_heard - cut.frame <= rate
    assert dissolve.kind == "dissolve" and dissolve_heard - 5 * rate <= 2 * rate


def test_the_size_of_blocks_changes_nothing():
    frames = [cv2.copyMakeBorder(frame[10:-10], 10, 10, 0, 0, cv2.BORDER_CONSTANT) for frame in edited(25)]
    results = [[found for found, _ in heard(frames, 25, block)] for block in (1, 7, 128)]
    assert len(results[0]) == 2
    assert results[0] == results[1] == results[2]
