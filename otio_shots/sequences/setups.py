"""Camera set-ups: the clusters of shots that show nearly the same picture."""

from collections.abc import Sequence

# Two shots from one angle are seldom further apart than this in appearance.
SETUP_DISTANCE = 18


def setups(rows: Sequence[Sequence[float]]) -> list[int]:
    """Number each shot's cluster, from 1 in order of first use. `rows` are those of `Pairs`.

    These are the clusters of single link. Complete link would end each at the length of the window,
    and give one angle of a long dialogue several numbers.
    """
    parents = list(range(len(rows)))

    def root(shot: int) -> int:
        while parents[shot] != shot:
            parents[shot] = parents[parents[shot]]
            shot = parents[shot]
        return shot

    for later, row in enumerate(rows):
        for back, distance in enumerate(row, 1):
            if distance <= SETUP_DISTANCE:
                parents[root(later)] = root(later - back)
    numbers: dict[int, int] = {}
    return [numbers.setdefault(root(shot), len(numbers) + 1) for shot in range(len(rows))]
