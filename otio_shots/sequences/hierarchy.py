"""The time-constrained hierarchy and its breaking distances (sections 2.1, 2.2 and 3.3 of the paper)."""

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

Linkage: TypeAlias = Literal["complete", "ward"]


class Merge(NamedTuple):
    height: float
    members: list[int]


def merges(
    links: Iterable[tuple[int, int, float]], sizes: Sequence[float], linkage: Linkage
) -> Iterator[Merge]:
    """Merge the two closest clusters until only infinite distances remain.

    `links` holds the finite distances between shots, and `sizes` what each shot weighs in Ward's formula.
    A cluster is infinitely far from another if either of its halves was, so the links stay sparse.
    """
    near: dict[int, dict[int, float]] = {shot: {} for shot in range(len(sizes))}
    members = {shot: [shot] for shot in near}
    weights = list(sizes)
    queue = []
    for one, other, distance in links:
        near[one][other] = near[other][one] = distance
        queue.append((distance, one, other))
    heapq.heapify(queue)
    while queue:
        height, one, other = heapq.heappop(queue)
        if one not in near or other not in near:
            continue
        merged, to_one, to_other = len(weights), near.pop(one), near.pop(other)
        weights.append(weights[one] + weights[other])
        members[merged] = members.pop(one) + members.pop(other)
        near[merged] = {}
        for third in sorted(to_one.keys() & to_other.keys() & near.keys()):
            if linkage == "complete":
                distance = max(to_one[third], to_other[third])
            else:
                distance = (
                    (weights[one] + weights[third]) * to_one[third]
                    + (weights[other] + weights[third]) * to_other[third]
                    - weights[third] * height
                ) / (weights[merged] + weights[third])
            near[merged][third] = near[third][merged] = distance
            heapq.heappush(queue, (distance, third, merged))
        yield Merge(height, members[merged])


def breaking_distances(hierarchy: Iterable[Merge], count: int) -> list[float]:
    """Return, for each shot, the height of the first merge with shots both before it and from it on."""
    distances = [math.inf] * count
    for height, members in hierarchy:
        for shot in range(min(members) + 1, max(members) + 1):
            distances[shot] = min(distances[shot], height)
    return distances
