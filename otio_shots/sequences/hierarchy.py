"""The time-constrained hierarchy and its breaking distances (sections 2.1, 2.2 and 3.3 of the paper)."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

# The earlier shot, the later shot and their distance.
type Link = tuple[int, int, float]


class Merge(NamedTuple):
    """The clusters that begin at shots `first` and `other` become one, which ends with shot `last`."""

    height: float
    first: int
    other: int
    last: int


def merges(links: Iterable[Link], weights: Sequence[float], *, ward: bool, reach: int) -> Iterator[Merge]:
    """Merge the closest clusters, by complete link or by Ward, until only infinite distances remain.

    Parameters
    ----------
    links
        The finite distances, in order of the later shot.
    weights
        What each shot weighs in Ward's formula.
    reach
        No link spans more shots than this.

    Notes
    -----
    Following chains of nearest neighbours gives the same hierarchy as always merging the closest pair,
    though in another order. It sweeps from the first shot to the last, so only the links near the
    sweep are in memory. A cluster is infinitely far from another if either of its halves was.
    """
    near: dict[int, dict[int, float]] = {}
    weight, last = list(weights), list(range(len(weights)))
    unread = iter(links)
    link = next(unread, None)
    for shot in range(len(weights)):
        chain = [shot]
        while chain:
            top = chain[-1]
            while link and link[1] <= top + reach:
                near.setdefault(link[0], {})[link[1]] = near.setdefault(link[1], {})[link[0]] = link[2]
                link = next(unread, None)
            if not (distances := near.get(top)):
                near.pop(chain.pop(), None)
                continue
            nearest = min(distances, key=distances.__getitem__)
            if len(chain) == 1 or distances.get(chain[-2], math.inf) > distances[nearest]:
                chain.append(nearest)
                continue
            height = distances[chain[-2]]
            one, other = sorted((chain.pop(), chain.pop()))
            _join(near, one, other, weight if ward else None)
            weight[one], last[one] = weight[one] + weight[other], max(last[one], last[other])
            yield Merge(height, one, other, last[one])
            chain = chain or [shot]


def _join(near: dict[int, dict[int, float]], one: int, other: int, weight: list[float] | None) -> None:
    """Replace two clusters by their union, named `one`, with the update of Lance and Williams."""
    to_one, to_other = near.pop(one), near.pop(other)
    height = to_one.pop(other)
    del to_other[one]
    for cluster, distances in ((one, to_one), (other, to_other)):
        for third in distances:
            del near[third][cluster]
    near[one] = {}
    for third in filter(to_other.__contains__, to_one):
        if weight is None:
            distance = max(to_one[third], to_other[third])
        else:
            distance = (
                (weight[one] + weight[third]) * to_one[third]
                + (weight[other] + weight[third]) * to_other[third]
                - weight[third] * height
            ) / (weight[one] + weight[other] + weight[third])
        near[one][third] = near[third][one] = distance


def breaking_distances(hierarchy: Iterable[Merge], count: int) -> list[float]:
    """Return, for each shot, the height of the lowest merge with shots both before it and from it on."""
    distances = [math.inf] * count
    for height, first, _, last in hierarchy:
        for shot in range(first + 1, last + 1):
            distances[shot] = min(distances[shot], height)
    return distances
