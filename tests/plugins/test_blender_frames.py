"""The installed add-on and the real command split on the exact frames, as read from Blender's render."""

from fractions import Fraction
from itertools import pairwise

import pytest

from tests.plugins.blender import run_cases
from tests.plugins.media import CUTS, LENGTHS, MEDIA, NTSC, WITHOUT_BARS, numbered_video
from tests.videos import ffmpeg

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
# Files in which Blender's count of frames is not ours.
LATE_AT_TIMES = "settb=1/90000,setpts='PTS+300*between(N,10,50)'"
KINDS = {
    "b-frames.avi": "-c:v mpeg4 -q:v 3 -bf 2",
    "capture.ts": "-c:v mpeg2video -q:v 3 -bf 2 -g 12",
    "variable.mp4": f"-vf {LATE_AT_TIMES} -fps_mode passthrough -enc_time_base 1/90000 -preset veryfast",
}


def place_of(name):
    return PLACES[list(MEDIA).index(name) // 3 % 3]


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory, media):
    work, cases = tmp_path_factory.mktemp("blender"), {}
    for name, video in media.items():
        cases[name] = {"rate": MEDIA[name][0], "movies": [{"file": video, **place_of(name)}]}
    video = numbered_video(work / "even.mov", LENGTHS, 30 * NTSC)
    for name, options in KINDS.items():
        file = ffmpeg("-i", video, *options.split(), work / name)
        cases[f"kind {name}"] = {"rate": 30 * NTSC, "movies": [{"file": file, "at": 20}]}
    # A capture begins between keyframes.
    whole = (work / "capture.ts").read_bytes()
    (work / "capture.ts").write_bytes(whole[len(whole) // 188 // 18 * 188 :])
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
    assert bool(outcomes[name]["after"]["SOUND"]) == bool(MEDIA[name][3])


@pytest.mark.parametrize("name", MIXED)
def test_a_movie_at_another_rate_than_the_scene(outcomes, name):
    check_cuts(outcomes[name], CUTS)
    assert outcomes[name]["scenes"] == 1


@pytest.mark.parametrize("name", KINDS)
def test_a_file_whose_pictures_blender_shows_late(outcomes, name):
    check_cuts(outcomes[f"kind {name}"], CUTS)


def test_a_small_part_of_a_long_file(outcomes):
    check_cuts(outcomes["part"], (200, 240))
