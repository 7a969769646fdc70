"""The hierarchy against SciPy, and against the paper's definitions worked out the slow way."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist, squareform

from otio_shots.sequences.hierarchy import breaking_distances, merges

seeds, counts = st.integers(0, 2**32), st.integers(2, 24)


def hierarchy(matrix, weights, ward):
    count = len(matrix)
    links = [(i, j, matrix[i, j]) for j in range(count) for i in range(j) if np.isfinite(matrix[i, j])]
    reach = max((j - i for i, j, _ in links), default=0)
    return list(merges(links, weights, ward=ward, reach=reach))


def cophenetic(found, count):
    matrix, members = np.full((count, count), np.inf), {shot: [shot] for shot in range(count)}
    for height, first, other, _ in found:
        one, two = members[first], members.pop(other)
        matrix[np.ix_(one, two)] = matrix[np.ix_(two, one)] = height
        members[first] = one + two
    np.fill_diagonal(matrix, 0)
    return matrix


def slow_cophenetic(matrix, weights, ward):
    """Merge the closest pair of all, again and again, in a full matrix."""
    delta, weights, result = matrix.copy(), list(weights), np.full(matrix.shape, np.inf)
    members = {shot: [shot] for shot in range(len(matrix))}
    while len(members) > 1:
        a, b = min(combinations(members, 2), key=lambda pair: delta[pair])
        if np.isinf(height := delta[a, b]):
            break
        result[np.ix_(members[a], members[b])] = result[np.ix_(members[b], members[a])] = height
        members[a] += members.pop(b)
        for c in members.keys() - {a}:
            na, nb, nc = weights[a], weights[b], weights[c]
            by_ward = ((na + nc) * delta[a, c] + (nb + nc) * delta[b, c] - nc * height) / (na + nb + nc)
            delta[a, c] = delta[c, a] = by_ward if ward else matrix[np.ix_(members[a], members[c])].max()
        weights[a] += weights[b]
    np.fill_diagonal(result, 0)
    return result


def min_over_pairs(matrix):
    return [np.inf, *(matrix[:gap, gap:].min() for gap in range(1, len(matrix)))]


@given(seeds, counts)
def test_complete_link_is_that_of_scipy(seed, count):
    distances = pdist(np.random.default_rng(seed).random((count, 3)))
    found = hierarchy(squareform(distances), [1] * count, ward=False)
    expected = linkage(distances, "complete")
    assert sorted(merge.height for merge in found) == pytest.approx(expected[:, 2])
    assert cophenetic(found, count) == pytest.approx(squareform(cophenet(expected)))


@given(seeds, counts)
def test_ward_is_that_of_scipy_where_a_weight_is_a_repeated_point(seed, count):
    random = np.random.default_rng(seed)
    points, weights = random.random((count, 3)), random.integers(1, 4, count)
    # SciPy's heights are roots, and it scales the first distances by the weights.
    start = squareform(pdist(points)) ** 2 * 2 * np.outer(weights, weights) / np.add.outer(weights, weights)
    expected = squareform(cophenet(linkage(points.repeat(weights, 0), "ward"))) ** 2
    one_of_each = np.ix_(weights.cumsum() - 1, weights.cumsum() - 1)
    assert cophenetic(hierarchy(start, weights, ward=True), count) == pytest.approx(expected[one_of_each])


@given(seeds, counts, st.floats(0, 12), st.booleans())
def test_a_window_gives_the_breaking_distances_of_the_definition(seed, count, window, ward):
    random = np.random.default_rng(seed)
    matrix, seconds = squareform(100 * random.random(count * (count - 1) // 2)), random.uniform(0.1, 3, count)
    gaps = (seconds.cumsum() - seconds)[None] - seconds.cumsum()[:, None]
    matrix[np.maximum(gaps, gaps.T) > window] = np.inf
    found, expected = hierarchy(matrix, seconds, ward), slow_cophenetic(matrix, seconds, ward)
    assert cophenetic(found, count) == pytest.approx(expected)
    assert breaking_distances(found, count) == pytest.approx(min_over_pairs(expected))


@given(seeds, counts)
def test_tied_distances_still_give_one_tree_of_complete_links(seed, count):
    matrix = squareform(np.random.default_rng(seed).integers(0, 3, count * (count - 1) // 2).astype(float))
    found = hierarchy(matrix, [1] * count, ward=False)
    assert len(found) == count - 1
    assert (cophenetic(found, count) >= matrix).all()
    assert breaking_distances(found, count) == min_over_pairs(cophenetic(found, count))
