"""What the add-on does with a given cut list in scenes as people build them, and when things fail."""

import ast
import shutil
from fractions import Fraction

import pytest

from tests.plugins.blender import cut_list, run_cases, stand_in
from tests.plugins.media import numbered_video
from tests.videos import ffmpeg

OBSTACLES = {
    "locked": ("movies[0].lock = True", "locked"),
    "locked channel": ("scene.sequence_editor.channels[movies[0].channel].lock = True", "locked"),
    "reversed": ("movies[0].use_reverse_frames = True", "reversed"),
    "speed effect": ("add_effect('SPEED', *movies)", "retimed"),
    "retimed": (
        "m = movies[0]\nif hasattr(m, 'speed_factor'): m.speed_factor = 2\n"
        "else: m.retiming_keys.add(timeline_frame=20)",
        "retimed",
    ),
    "missing": ("movies[0].filepath += '.gone'", ".gone is missing"),
    "nothing selected": ("movies[0].select = False", "Select a movie strip"),
}


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    return tmp_path_factory.mktemp("blender")


@pytest.fixture(scope="module")
def outcomes(work):
    video = numbered_video(work / "a.mov", (40, 40, 40), Fraction(25))
    other, whole = shutil.copy(video, work / "b.mov"), [{"file": video}]
    damaged = ffmpeg("-i", video, "-c", "copy", "-movflags", "+faststart", work / "damaged.mov")
    damaged.write_bytes(damaged.read_bytes()[: damaged.stat().st_size * 3 // 5])
    long = ffmpeg("-stream_loop", "9", "-i", video, "-c", "copy", work / "long.mov")
    found = cut_list([0, 40, 80], 120, [0, 80])
    spoil = f"open({str(work / 'spoilt.mov')!r}, 'w').write('not video')"
    cases = {
        "whole": {"movies": whole},
        "twice": {"movies": whole, "times": 2},
        "trimmed": {"movies": [{"file": video, "at": 11, "head": 40, "tail": 15}]},
        "held": {"movies": [{"file": video, "at": 11, "head": -5, "tail": -7}]},
        "two files": {"movies": [{"file": video}, {"file": other, "at": 121}]},
        "stacked": {"movies": [{"file": video}, {"file": video, "at": 11, "channel": 5, "select": False}]},
        "relative": {
            "movies": whole,
            "then": f"bpy.ops.wm.save_as_mainfile(filepath={str(work / 'a.blend')!r})\n"
            "movies[0].filepath = '//a.mov'",
        },
        "meta": {
            "movies": whole,
            "then": "bpy.ops.sequencer.select_all(action='SELECT'); bpy.ops.sequencer.meta_make()\n"
            "bpy.ops.sequencer.meta_toggle(); bpy.ops.sequencer.select_all(action='SELECT')",
        },
        "transition": {
            "movies": [{"file": video}, {"file": other, "at": 71, "channel": 5}],
            "then": "add_effect('CROSS', *movies)",
        },
        "part": {
            "movies": [{"file": long, "head": 500, "tail": 600}],
            "command": stand_in(work / "for_part", found),
            "options": r"--min-shot 1s --model 'C:\a b'",
        },
        "locked sound": {
            "movies": whole,
            "then": "next(s for s in strips(scene) if s.type == 'SOUND').lock = True",
        },
        "newer": {"movies": whole, "command": stand_in(work / "newer", found | {"version": 2})},
        "no command": {"movies": whole, "command": work / "nothing"},
        "bad option": {"movies": whole, "command": "", "options": "--sensitivity 7"},
        "open quote": {"movies": whole, "options": "--model 'a"},
        "damaged": {"movies": [{"file": damaged}], "command": ""},
        "one spoilt": {
            "movies": [{"file": shutil.copy(video, work / "spoilt.mov")}, {"file": video, "at": 201}],
            "command": "",
            "then": spoil,
        },
        **{name: {"movies": whole, "then": then} for name, (then, _) in OBSTACLES.items()},
    }
    command = stand_in(work / "command", found)
    return run_cases(work, {name: {"command": command} | case for name, case in cases.items()})


def starts(outcome, kind="MOVIE"):
    return sorted(part[0] for part in outcome["after"][kind])


@pytest.mark.parametrize("name", ["whole", "twice", "relative", "meta"])
def test_a_strip_is_split_with_its_sound_and_marked_once(outcomes, name):
    assert outcomes[name]["error"] is None
    assert starts(outcomes[name]) == starts(outcomes[name], "SOUND") == [1, 41, 81]
    assert outcomes[name]["after"]["markers"] == [[1, "Sequence 1"], [81, "Sequence 2"]]


def test_parts_are_named_in_order(outcomes):
    assert [part[4] for part in outcomes["whole"]["after"]["MOVIE"]] == [
        "a.mov",
        "Shot 002 a.mov",
        "Shot 003 a.mov",
    ]


def test_a_sequence_that_begins_before_the_strip_is_marked_at_its_start(outcomes):
    assert starts(outcomes["trimmed"]) == [11, 51]
    assert outcomes["trimmed"]["after"]["markers"] == [[11, "Sequence 1"], [51, "Sequence 2"]]


def test_still_frames_beyond_the_ends_stay_with_their_shots(outcomes):
    assert [part[:2] for part in outcomes["held"]["after"]["MOVIE"]] == [[11, 56], [56, 96], [96, 143]]


def test_several_files(outcomes):
    assert starts(outcomes["two files"]) == starts(outcomes["two files"], "SOUND") == list(range(1, 241, 40))
    assert [frame for frame, _ in outcomes["two files"]["after"]["markers"]] == [1, 81, 121, 201]


def test_the_sound_of_another_strip_of_the_same_file_stays_whole(outcomes):
    assert starts(outcomes["stacked"]) == starts(outcomes["stacked"], "SOUND") == [1, 11, 41, 81]


def test_cuts_under_a_transition_are_left_out_and_reported(outcomes):
    assert starts(outcomes["transition"]) == starts(outcomes["transition"], "SOUND") == [1, 41, 71, 151]
    assert "a.mov was not split at 1 of its cuts: Splitting transition" in outcomes["transition"]["printed"]


def test_locked_sound_stays_whole_and_is_reported(outcomes):
    assert starts(outcomes["locked sound"], "SOUND") == [1]
    assert "was not split at 2 of its cuts: Strip is locked" in outcomes["locked sound"]["printed"]


def test_the_command_gets_the_options_and_only_the_part_in_use(outcomes, work):
    call = "|".join(ast.literal_eval((work / "for_part.calls").read_text())[1:])
    assert call.endswith(r"|--min-shot|1s|--model|C:\a b|--start|15.000|--end|29.000")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        *((name, message) for name, (_, message) in OBSTACLES.items()),
        ("newer", "format version 2"),
        ("no command", "nothing: cannot be started"),
        ("bad option", "--sensitivity"),
        ("open quote", "No closing quotation"),
    ],
)
def test_a_failure_names_its_cause_and_changes_nothing(outcomes, name, message):
    assert message in outcomes[name]["error"]
    assert "Traceback" not in outcomes[name]["error"]
    assert outcomes[name]["after"] == outcomes[name]["before"]


def test_damaged_video_is_split_as_far_as_it_can_be_read(outcomes):
    assert starts(outcomes["damaged"])[:2] == [1, 41]
    assert "damaged.mov: damaged at frames" in outcomes["damaged"]["printed"]


def test_a_file_that_fails_does_not_stop_the_others(outcomes):
    assert starts(outcomes["one spoilt"]) == [1, 201, 241, 281]
    assert "spoilt.mov" in outcomes["one spoilt"]["printed"]
