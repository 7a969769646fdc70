"""From the chance at each gap to one hierarchy of sequences, and the threshold that suits it."""

import heapq

from otio_shots.sequences.cues import Values

# A third of a boundary. Faint chances add up over a long programme, but should not open a gap.
_LOWEST_THRESHOLD = 25.0


def pooled_distances(chances: Values, seconds: Values) -> list[float]:
    """Return a breaking distance for each gap, between 0 and 100.

    The weakest gap is closed again and again, and hands its chance to the open gaps on either side, more
    to the nearer. A boundary that is sure but for its exact place thus gathers at the likeliest one.
    A gap that has gathered `n` boundaries when it closes gets the distance ``100 n / (1 + n)``.
    """
    gathered, times = [0.0, *chances.tolist(), 0.0], [0.0, *seconds.cumsum().tolist()]
    count = len(seconds)
    previous, following = list(range(-1, count)), list(range(1, count + 2))
    queue = sorted((gathered[gap], gap) for gap in range(1, count))
    while queue:
        chance, gap = heapq.heappop(queue)
        if chance < gathered[gap]:
            heapq.heappush(queue, (gathered[gap], gap))
            continue
        start, end = previous[gap], following[gap]
        following[start], previous[end] = end, start
        share = (times[gap] - times[start]) / (times[end] - times[start])
        gathered[start] += chance * (1 - share)
        gathered[end] += chance * share
    # Zero is kept for gaps that no threshold may open.
    return [max(round(100 * chance / (1 + chance), 4), 0.0001) for chance in gathered[1:-1]]


def threshold_for(distances: list[float], boundaries: int) -> float:
    """Return the threshold midway between the gaps that give this many boundaries and the others."""
    ranked = [100.0, *sorted(distances, reverse=True), 0.0]
    return max(round((ranked[boundaries] + ranked[boundaries + 1]) / 2, 5), _LOWEST_THRESHOLD)
