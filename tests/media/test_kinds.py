"""Containers, codecs, pictures and clocks: each frame gets its own number, and nothing is called damage."""

import pytest

import otio_shots
from tests.media.kinds import CONTAINERS, CUTS, FRAMES, KINDS, PICTURES, TIMES, cuts_of, in_place, read


@pytest.mark.parametrize("kind", KINDS.values(), ids=str)
def test_every_frame_has_its_own_number(saved, kind):
    reader, _, shown = read(saved(kind.name))
    assert shown == in_place(kind.shows)
    assert (reader.media.rate, reader.media.frames, reader.damage) == (kind.rate, FRAMES, [])


@pytest.mark.parametrize("kind", [*CONTAINERS, *PICTURES], ids=str)
def test_cuts_are_found(saved, kind):
    detection = otio_shots.detect(saved(kind.name))
    assert (cuts_of(detection), detection.shots[-1].end, detection.damage) == (CUTS, FRAMES, ())


@pytest.mark.parametrize("kind", [*CONTAINERS, *TIMES], ids=str)
def test_a_range_has_the_numbers_of_the_whole(saved, kind):
    for start, end in ((1, 5), (39, 42), (97, FRAMES)):
        reader, _, shown = read(saved(kind.name), start=f"{start}f", end=f"{end}f")
        assert shown == in_place(frame for frame in kind.shows if start <= frame < end)
        assert (reader.start, reader.end, reader.damage) == (start, end, [])
