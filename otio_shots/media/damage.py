"""Keeping damage from spreading: to the frames before it, and to the numbers of those after it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from otio_shots.media.decode import Picture
from otio_shots.media.numbering import Images
from otio_shots.values import Damage

_MOST_B_FRAMES = 16


def with_smears(pictures: Iterable[Picture]) -> Iterator[Picture]:
    """Hold B-frames back until the frame that they are built on has shown itself sound."""
    held: list[Picture] = []
    for picture in pictures:
        if not picture.sound:
            held = [each._replace(sound=False) for each in held]
        held.append(picture)
        if not picture.borrows:
            yield from held
            held = []
        elif len(held) > _MOST_B_FRAMES:
            yield held.pop(0)
    yield from held


def _without_late_smears(pictures: Iterable[Picture]) -> Iterator[Picture]:
    """After an error, a decoder gives the frames that it has patched up in any order."""
    latest = None
    for picture in pictures:
        if picture.sound or latest is None or picture.pts is None or picture.pts > latest:
            latest = latest if picture.pts is None else picture.pts
            yield picture


def without_stray_times(pictures: Iterable[Picture], frame_units: float) -> Iterator[Picture]:
    """Drop a timestamp that lies outside those of its two neighbours, where these agree with each other.

    Taken for a jump of the clock, it would move every frame after it.
    """
    before = held = None
    for picture in _without_late_smears(pictures):
        if held is not None:
            if before is not None and held.pts is not None and picture.pts is not None:
                close = 0 < picture.pts - before <= 3 * frame_units
                held = held._replace(pts=None) if close and not before <= held.pts <= picture.pts else held
            before = held.pts
            yield held
        held = picture
    if held is not None:
        yield held


def by_file(images: Images, corrupt: Iterable[Damage], start: int, end: int) -> list[Damage]:
    """Return the damage to that range of an image sequence, with the names of the files."""
    damage = [each for each in images.missing() if each.start < end and each.end > start]
    present, step = set(images.frames), images.numbering.step
    for each in corrupt:
        frames = [frame for frame in range(each.start, each.end) if frame in present]
        if frames:
            first, last = images.numbering.name(frames[0]), images.numbering.name(frames[-1])
            names = first if first == last else f"{first} to {last}"
            damage.append(Damage(frames[0], frames[-1] + step, f"{names} cannot be read"))
    clipped = (replace(each, start=max(each.start, start), end=min(each.end, end)) for each in damage)
    return sorted(clipped, key=lambda each: each.start)
