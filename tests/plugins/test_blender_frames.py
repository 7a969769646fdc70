"""The installed add-on and the real command split on the exact frames, as read from Blender's render.

TEST_ALL_MEDIA=1 tries every audio count with every rate and timecode, in place of one with each.
"""

import os
from fractions import Fraction
from itertools import pairwise

import pytest

from tests.plugins.blender import WITHOUT_BARS, numbered_video, run_cases

NTSC = Fraction(1000, 1001)
LENGTHS, CUTS = (31, 37, 32), (31, 68)
CLOCKS = [
    *((rate, None) for rate in (24 * NTSC, 25, 30 * NTSC, 50, 60 * NTSC)),
    *((rate, "01:00:00:00") for rate in (24 * NTSC, 25, 30 * NTSC, 50, 60 * NTSC)),
    *((rate, "00:59:59;10") for rate in (30 * NTSC, 60 * NTSC)),
]
MEDIA = {
    f"{float(rate):.5g} fps, timecode {timecode}, {audio} audio": (Fraction(rate), timecode, audio)
    for index, (rate, timecode) in enumerate(CLOCKS)
    for audio in (range(3) if os.environ.get("TEST_ALL_MEDIA") else [index % 3])
}
# Whole, trimmed by the handles, and trimmed by a hold offset too; each somewhere else on the timeline.
PLACES = [{"at": 1}, {"at": 140, "head": 17, "tail": 9}, {"at": 53, "hold": 11, "head": 8, "tail": 20}]
# The movie's rate, the scene's, and whether the strip keeps the movie's speed.
MIXED = {
    "29.97 in 30": (30 * NTSC, 30, True),
    "29.97 in 30 unadjusted": (30 * NTSC, 30, False),
    "25 in 59.94": (25, 60 * NTSC, True),
    "50 in 23.976": (50, 24 * NTSC, True),
    "50 in 25": (50, 25, True),
}


def place_of(name):
    return PLACES[list(MEDIA).index(name) // 3 % 3]


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    work, cases = tmp_path_factory.mktemp("blender"), {}
    for number, (name, (rate, timecode, audio)) in enumerate(MEDIA.items()):
        video = numbered_video(work / f"-{number} #%20&'é映.mov", LENGTHS, rate, timecode, audio)
        cases[name] = {"rate": rate, "movies": [{"file": video, **place_of(name)}]}
    for name, (rate, scene_rate, adjust) in MIXED.items():
        video = numbered_video(work / f"{name}.mov", LENGTHS, Fraction(rate))
        cases[name] = {"rate": scene_rate, "movies": [{"file": video, "adjust": adjust, "at": 20, "head": 7}]}
    video = numbered_video(work / "long.mov", (200, 40, 200), Fraction(25))
    cases["part"] = {"movies": [{"file": video, "head": 180, "tail": 180}]}
    common = {"render": True, "options": f"--crop {WITHOUT_BARS}"}
    return run_cases(work, {name: case | common for name, case in cases.items()})


def check_cuts(outcome, cuts):
    """Each part must begin with the first rendered frame of a shot, and its sound with it."""
    assert outcome["error"] is None
    before, after, shown = outcome["before"], outcome["after"], outcome["shown"]
    ((start, end, _, origin, _),) = before["MOVIE"]
    edges = [min(frame for frame, number in shown.items() if number >= cut) for cut in cuts]
    assert [(*part[:2], part[3]) for part in after["MOVIE"]] == [
        (*ends, origin) for ends in pairwise([start, *edges, end])
    ]
    assert [part[:4] for part in after["SOUND"]] == [
        [*ends, *sound[2:4]] for sound in before["SOUND"] for ends in pairwise([sound[0], *edges, sound[1]])
    ]
    assert after["markers"][0][0] == start
    assert {frame for frame, _ in after["markers"]} <= {start, *edges}


@pytest.mark.parametrize("name", MEDIA)
def test_strips_are_split_on_the_exact_frames(outcomes, name):
    check_cuts(outcomes[name], CUTS)
    place = {"head": 0, "hold": 0, "tail": 0} | place_of(name)
    numbers = range(place["head"] + place["hold"], sum(LENGTHS) - place["tail"])
    expected = dict(enumerate(numbers, place["at"]))
    # Blender 3.4 itself adds a movie at 29.97 or 59.94 without its last frame.
    assert outcomes[name]["shown"] in (expected, dict(enumerate(numbers[:-1], place["at"])))
    assert bool(outcomes[name]["after"]["SOUND"]) == bool(MEDIA[name][2])


@pytest.mark.parametrize("name", MIXED)
def test_a_movie_at_another_rate_than_the_scene(outcomes, name):
    check_cuts(outcomes[name], CUTS)
    assert outcomes[name]["scenes"] == 1


def test_a_small_part_of_a_long_file(outcomes):
    check_cuts(outcomes["part"], (200, 240))
