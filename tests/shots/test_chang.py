"""The descriptor and the two experiments of Chang et al. (2008), on decoded video."""

import av
import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from otio_shots.features.cgsift import balanced, cgsift, region_map
from otio_shots.features.lattice import quantise
from otio_shots.shots.ensemble import RUNS, co_association, cspa, k_means
from tests.videos import encode, shots, take


def descriptors(path):
    with av.open(str(path)) as container:
        images = [
            frame.to_ndarray(width=128, height=72, format="rgb24") for frame in container.decode(video=0)
        ]
    return balanced(cgsift(np.stack(images)))


@pytest.mark.parametrize(("count", "length", "k"), [(10, 10, 12), (5, 20, 8)])
def test_the_ensemble_gets_every_frame_right_where_one_k_means_does_not(tmp_path, count, length, k):
    points = descriptors(encode(tmp_path / "clip.mp4", shots(*[length] * count)))
    truth = np.repeat(range(count), length)

    def is_right(labels):
        return adjusted_rand_score(truth, labels) == 1

    seeds = range(10)
    ensembles = sum(is_right(cspa(co_association(points, [k] * RUNS, seed), count)) for seed in seeds)
    singles = sum(is_right(k_means(points, count, np.random.default_rng(seed))) for seed in seeds)
    assert ensembles >= 9
    assert singles <= 4


def test_the_colour_half_is_the_mean_and_variance_of_each_region():
    image = take(3, 1, (128, 72))[0]
    descriptor = cgsift(image[None])[0]
    symbols, regions = quantise(image[None])[0].astype(float), region_map(72, 128)
    assert descriptor.shape == (120,)
    assert descriptor[:24] == pytest.approx([symbols[regions == n].mean() for n in range(24)], rel=1e-4)
    assert descriptor[24:48] == pytest.approx(
        [symbols[regions == n].var() for n in range(24)], rel=0.01, abs=1
    )
    assert descriptor[48:72].sum() > 10


def test_a_flat_picture_has_no_keypoints():
    assert not cgsift(np.full((1, 72, 128, 3), 90, np.uint8))[0, 48:].any()


def test_symbols_follow_the_papers_levels_of_lightness():
    levels = np.array([0, 10, 20, 30, 40, 50, 65, 70, 76, 85, 94, 100], np.float32)
    lab = np.stack([levels, 0 * levels, 0 * levels], axis=1)[None]
    greys = np.rint(cv2.cvtColor(lab, cv2.COLOR_Lab2RGB) * 255).astype(np.uint8)
    assert list(quantise(greys[None]).ravel() // 60) == list(range(12))


@given(st.integers(0, 2**32), st.integers(6, 30), st.integers(1, 5))
def test_the_consensus_is_repeatable_and_keeps_frames_in_order(seed, frames, parts):
    points = np.random.default_rng(seed).random((frames, 4), np.float32)
    together = co_association(points, [2, 3, 5])
    assert np.array_equal(together, co_association(points, [2, 3, 5]))
    assert np.array_equal(together, together.T) and (together.diagonal() == 1).all()
    assert np.count_nonzero(np.diff(cspa(together, parts, in_order=True))) == parts - 1
