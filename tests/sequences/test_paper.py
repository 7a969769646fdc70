"""The paper's signatures, distances, weights and presets, chosen through the options."""

from itertools import product

import cv2
import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial import distance

from otio_shots.errors import OptionError
from otio_shots.options import SIGNATURE_DISTANCES, Options
from tests.sequences.programmes import first_shots, picture, sequenced
from tests.sequences.test_hierarchy import min_over_pairs

ORACLES = {
    "intersection": lambda a, b: 1 - cv2.compareHist(a, b, cv2.HISTCMP_INTERSECT),
    "chi_squared": lambda a, b: cv2.compareHist(a, b, cv2.HISTCMP_CHISQR_ALT) / 4,
    "euclidean": lambda a, b: distance.euclidean(a, b) / 2**0.5,
    "manhattan": lambda a, b: distance.cityblock(a, b) / 2,
    "squared": lambda a, b: distance.sqeuclidean(a, b) / 2,
}


def histogram(name, rows=1, columns=1):
    yuv = cv2.cvtColor(cv2.resize(picture(name), (64, 36), interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2YUV)
    blocks = [block for band in np.split(yuv, rows) for block in np.split(band, columns, 1)]
    counts = np.ravel([np.histogramdd(b.reshape(-1, 3), (16, 4, 4), [(0, 256)] * 3)[0] for b in blocks])
    return np.float32(counts / counts.sum())


def distances(*arguments, **options):
    return [shot.breaking_distance for shot in sequenced(*arguments, **options).shots()]


@pytest.mark.parametrize("name", ORACLES)
@pytest.mark.parametrize(("signature", "grid"), [("histogram", (1, 1)), ("region_histogram", (3, 4))])
def test_an_infinite_window_gives_the_cophenetic_distances_of_scipy(signature, grid, name):
    names = [f"r{angle}" for angle in range(9)]
    pairs = distance.pdist([histogram(shot, *grid) for shot in names], ORACLES[name])
    expected = min_over_pairs(distance.squareform(cophenet(linkage(100 * pairs, "complete"))))
    options = {"sequence_signature": signature, "sequence_distance": name, "sequence_window": "inf"}
    assert distances(" ".join(names), sequence_method="o1", **options) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(
    ("weight", "expected"), [("rectangular", 0), ("linear", 25), ("parabolic", 6.25), ("sinusoidal", 14.645)]
)
def test_likeness_fades_across_the_window(weight, expected):
    found = distances("r1 b1 r1", sequence_method="o1", sequence_weight=weight, sequence_window=12)
    assert found[1:] == pytest.approx([expected] * 2, abs=0.01)


def test_nothing_links_shots_further_apart_than_the_window():
    assert distances("r1 - r1", sequence_method="o1", sequence_window=3)[2] == pytest.approx(0, abs=0.01)
    assert distances("r1 - r1", sequence_method="o1", sequence_window=2.9)[2] == np.inf


@pytest.mark.parametrize(
    ("name", "expected"),
    [("complete", 60), ("ward", (8 * 60 + 9 * 50 - 7 * 10) / 10), ("ward_count", (2 * 60 + 2 * 50 - 10) / 3)],
)
def test_each_linkage_updates_the_distance_by_its_formula(name, expected):
    # Shots of 1, 2 and 7 seconds start 10, 50 and 60 apart, and the first two merge.
    options = {"sequence_method": "o3", "sequence_weight": "rectangular", "sequence_linkage": name}
    assert distances("r1 r1 r1", [25, 50, 175], **options)[1:] == pytest.approx([10, expected])


@pytest.mark.parametrize("method", ["o1", "o2"])
def test_the_colour_presets_find_a_change_of_place(method):
    assert first_shots(sequenced("r1 r2 r1 r2 r1 r2 b1 b2 b1 b2", sequence_method=method)) == [0, 6]


def test_o3_breaks_most_at_a_change_of_rhythm():
    found = distances("r1 " * 16, [20, 25] * 4 + [200, 210] * 4, sequence_method="o3")
    assert np.argmax(found[1:]) + 1 == 8


@pytest.mark.parametrize("signature", SIGNATURE_DISTANCES)
def test_every_combination_of_parts_parts_unlike_scenes_most(signature):
    parts = product(["adaptive", "o1"], SIGNATURE_DISTANCES[signature], ["complete", "ward", "ward_count"])
    for method, name, link in parts:
        options = {"sequence_signature": signature, "sequence_distance": name, "sequence_linkage": link}
        found = distances("r1 r2 r1 r2 b1 b2 b1 b2", [25] * 4 + [150] * 4, sequence_method=method, **options)
        assert np.argmax(found[1:]) + 1 == 4, (method, options)


def test_a_distance_that_does_not_suit_the_signature_is_refused():
    with pytest.raises(OptionError, match=r"'intersection' with the duration signature: choose from manh"):
        Options.parse(sequence_method="o3", sequence_distance="intersection")
