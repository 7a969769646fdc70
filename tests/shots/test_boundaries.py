"""What the detector finds, and what it leaves alone."""

from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np
import pytest

import otio_shots
from tests.videos import WIDTH, encode, shots, take

SAMPLE = Path(__file__).parents[2] / "samples" / "sample.mp4"
BLACK, WHITE = (np.full_like(take(0, 1)[0], level) for level in (0, 255))


@pytest.fixture
def found(tmp_path):
    return lambda frames, rate=25, **options: otio_shots.detect(
        encode(tmp_path / "clip.mp4", frames, rate, preset="veryfast"), **options
    )


def starts(detection):
    return [shot.start for shot in detection.shots]


def blend(one, other):
    shares = np.arange(1, len(one) + 1) / (len(one) + 1)
    return [
        cv2.addWeighted(a, 1 - share, b, share, 0) for a, b, share in zip(one, other, shares, strict=True)
    ]


def wipe(one, other):
    edges = np.arange(1, len(one) + 1) * WIDTH // (len(one) + 1)
    return [np.hstack([b[:, :x], a[:, x:]]) for a, b, x in zip(one, other, edges, strict=True)]


def through(plain):
    return lambda one, other: blend(one[:10], [plain] * 10) + blend([plain] * 10, other[10:])


def test_the_sample_has_exactly_its_shots_and_sequences():
    detection = otio_shots.detect(SAMPLE)
    boundaries = [shot.boundary for shot in detection.shots[1:]]
    assert [b.frame for b in boundaries if b.kind == "cut"] == [60, 108, 156, 204, 324, 372, 420]
    (dissolve,) = [b for b in boundaries if b.kind != "cut"]
    assert dissolve.kind == "dissolve"
    assert (dissolve.first, dissolve.last) == pytest.approx((255, 272), abs=2)
    assert [sequence.start for sequence in detection.sequences] == [0, dissolve.frame]


@pytest.mark.parametrize("rate", [12, Fraction(24000, 1001), 50, 120])
@pytest.mark.parametrize("method", ["model", "ensemble"])
def test_cuts_are_exact_at_any_rate(found, rate, method):
    assert starts(found(shots(61, 57, 50), rate, method=method)) == [0, 61, 118]


@pytest.mark.parametrize("length", [1, 2, 3, 5])
def test_a_very_short_shot_is_kept(found, length):
    assert starts(found(shots(40, length, 40))) == [0, 40, 40 + length]


def test_a_jump_cut_within_one_take(found):
    frames = take(1, 150)
    assert starts(found(frames[:40] + frames[110:])) == [0, 40]


@pytest.mark.parametrize(
    ("kind", "mixer"),
    [("dissolve", blend), ("wipe", wipe), ("fade", through(BLACK)), ("fade", through(WHITE))],
)
def test_a_gradual_transition_is_one_boundary_with_its_kind_and_extent(found, kind, mixer):
    one, other = take(1, 60), take(2, 60)
    _, shot = found(one[:40] + mixer(one[40:], other[:20]) + other[20:]).shots
    assert shot.boundary.kind == kind
    assert (shot.boundary.first, shot.start, shot.boundary.last) == pytest.approx((40, 50, 59), abs=3)
    assert 0.5 < shot.boundary.confidence <= 1


def test_held_black_is_a_clip_of_its_own(found):
    one = take(1, 55)
    detection = found(one[:40] + blend(one[40:], [BLACK] * 15) + [BLACK] * 12 + take(2, 40))
    assert [shot.black for shot in detection.shots] == [False, True, False]
    assert [shot.boundary.kind for shot in detection.shots[1:]] == ["fade", "cut"]
    assert starts(detection) == [0, pytest.approx(55, abs=2), 67]


def flashed(frames):
    return [cv2.addWeighted(f, 1.5, f, 0, 110) if n in (30, 55, 56) else f for n, f in enumerate(frames)]


def captioned(frames):
    strap = [f.copy() for f in frames[30:60]]
    for frame in strap:
        frame[110:135, 10:200] = 20, 30, 160
    return frames[:30] + strap + frames[60:]


@pytest.mark.parametrize(
    "disturb",
    [
        flashed,
        captioned,
        lambda frames: [frames[n - n % 4] for n in range(len(frames))],
        lambda frames: frames[:45] + [frame // 2 for frame in frames[45:]],
    ],
    ids=["flashes", "caption", "held frames", "exposure"],
)
def test_a_change_within_a_shot_is_no_boundary(found, disturb):
    assert starts(found(disturb(take(4, 90)))) == [0]


@pytest.mark.parametrize(
    "look",
    [
        lambda frame: frame // 7,
        lambda frame: frame // 4 + 100,
        lambda frame: frame[..., [1, 1, 1]].copy(),
        lambda frame: np.pad(frame[::2, ::2], ((36, 36), (64, 64), (0, 0))),
    ],
    ids=["dark", "flat", "monochrome", "bars"],
)
def test_cuts_are_found_in_any_look(found, look):
    assert starts(found([look(frame) for frame in shots(40, 40, 40)])) == [0, 40, 80]


@pytest.mark.parametrize("frames", [1, 2, 5])
def test_the_shortest_videos_are_one_shot(found, frames):
    assert [(shot.start, shot.end) for shot in found(take(0, frames)).shots] == [(0, frames)]
