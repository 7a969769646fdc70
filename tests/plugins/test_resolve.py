"""The installed Resolve script, under real Lua, against a fake of Resolve's API."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.plugins.blender import program
from tests.plugins.fake_resolve_import import lua
from tests.plugins.media import LENGTHS, MEDIA, WITHOUT_BARS

HERE = Path(__file__).parent
AWKWARD_NAME = """-a b#%20&<'"$(echo x)`echo y`é映.mp4"""


def clip(path, frames=120, codec="H.264"):
    return {"Clip Name": path.name, "File Path": str(path), "Frames": str(frames), "Video Codec": codec}


def names(records):
    return [record["name"] for record in records]


@pytest.fixture
def video(tmp_path, three_shots):
    (tmp_path / "media").mkdir()
    return Path(shutil.copy(three_shots, tmp_path / "media/a.mp4"))


@pytest.fixture
def detected(video, run):
    assert run("detect", video).exit_code == 0
    return video


@pytest.fixture
def resolve(tmp_path, run):
    """Install the script, and return a function that chooses it from the menu of a fake Resolve."""
    (scratch := tmp_path / "scratch").mkdir()

    def choose(*clips, edition="free", interpreter="luajit", environment=(), **scenario):
        assert run("plugin", "install", "resolve", "--folder", tmp_path).exit_code == 0
        scenario |= {"clips": list(clips), "edition": edition, "scratch": str(scratch)}
        scenario |= {"python": sys.executable, "reader": str(HERE / "fake_resolve_import.py")}
        (tmp_path / "scenario.lua").write_text(f"return {lua(scenario)}")
        command = [
            program(interpreter),
            HERE / "fake_resolve.lua",
            tmp_path / "Detect Shots.lua",
            tmp_path / "scenario.lua",
        ]
        output = subprocess.check_output(command, env=os.environ | {"PATH": os.defpath} | dict(environment))
        state = json.loads(output)
        assert state["changed"] == []
        assert list(scratch.iterdir()) == []
        return state

    return choose


@pytest.mark.parametrize("interpreter", ["lua5.1", "luajit"])
def test_free_edition_imports_the_timeline_beside_the_clip(resolve, detected, interpreter):
    state = resolve(clip(detected), interpreter=interpreter)
    (timeline,) = state["timelines"]
    assert timeline["name"] == state["current_timeline"] == "a.mp4 shots"
    assert (timeline["durations"], timeline["audio_tracks"], timeline["online"]) == ([40, 40, 40], 1, True)
    assert timeline["markers"][0] == 0
    assert state["bins"] == state["printed"] == []


@pytest.mark.parametrize("interpreter", ["lua5.1", "luajit"])
def test_studio_detects_without_the_command_on_its_path(resolve, video, interpreter):
    video = video.rename(video.with_name(AWKWARD_NAME))
    state = resolve(clip(video), edition="studio", interpreter=interpreter)
    assert [timeline["durations"] for timeline in state["timelines"]] == [[40, 40, 40]]
    assert state["bins"] == []
    assert list(video.parent.iterdir()) == [video]


def test_each_rate_timecode_and_count_of_audio_streams(resolve, media, run):
    for video in media.values():
        assert run("detect", "--crop", WITHOUT_BARS, video).exit_code == 0
    first_frames = {str(video): MEDIA[name][2] for name, video in media.items()}
    state = resolve(*(clip(video, sum(LENGTHS)) for video in media.values()), first_frames=first_frames)
    assert state["bins"] == []
    assert [(each["durations"], each["audio_tracks"], each["markers"][0]) for each in state["timelines"]] == [
        (list(LENGTHS), audio, 0) for *_, audio in MEDIA.values()
    ]


def test_studio_prefers_a_timeline_that_is_there(resolve, detected):
    state = resolve(clip(detected), edition="studio")
    assert (names(state["timelines"]), state["commands"]) == (["a.mp4 shots"], [])


def test_windows_gets_names_through_a_batch_file(resolve):
    video = clip(Path("a.mp4")) | {"File Path": r"D:\é 100% & %TEMP%!.mp4"}
    (batch,) = resolve(video, edition="studio", environment={"OS": "Windows_NT"})["batches"]
    assert "DisableDelayedExpansion\r\nchcp 65001" in batch
    assert batch.endswith('"--" "D:\\é 100%% & %%TEMP%%!.mp4"\r\n')


def test_existing_timelines_keep_their_names(resolve, detected):
    state = resolve(clip(detected), timelines=["a.mp4 shots", "a.mp4 shots 2"])
    assert names(state["timelines"]) == ["a.mp4 shots", "a.mp4 shots 2", "a.mp4 shots 3"]


def test_a_resolve_that_ignores_the_name_still_gives_a_new_timeline_each_time(resolve, detected):
    state = resolve(clip(detected), clip(detected), ignores_names=True)
    assert names(state["timelines"]) == ["a.mp4 shots", "a.mp4 shots 2"]


@pytest.mark.parametrize("fault", [{"ignores_names": True}, {"refuses_imports": True}])
def test_an_import_that_makes_nothing_is_reported(resolve, detected, fault):
    state = resolve(clip(detected), timelines=["a.mp4"], **fault)
    assert names(state["timelines"]) == ["a.mp4"]
    assert f"a.mp4: Resolve made no new timeline from {detected}.otio" in state["bins"][0]["name"]


def test_media_that_moved_with_its_timeline_is_found(resolve, detected):
    moved = detected.parent.rename(detected.parent.with_name("moved")) / detected.name
    state = resolve(clip(moved))
    assert (state["timelines"][0]["media"], state["bins"]) == (str(moved), [])


def test_a_copy_whose_timeline_plays_the_original_is_reported(resolve, detected):
    copy = shutil.copytree(detected.parent, detected.parent.with_name("copy")) / detected.name
    assert f"its timeline plays {detected};" in resolve(clip(copy))["bins"][0]["name"]


def test_offline_media_is_reported(resolve, detected):
    detected.unlink()
    assert names(resolve(clip(detected))["bins"]) == [
        "otio-shots: a.mp4: its media came in offline; relink it"
    ]


def test_a_timeline_of_another_version_of_the_video_is_reported(resolve, detected):
    assert "has 120 frames and the clip 150" in resolve(clip(detected, frames=150))["bins"][0]["name"]


def test_clips_that_fail_do_not_stop_the_others(resolve, detected):
    failing = [clip(detected.with_name("new.mp4")), clip(detected.with_name("music.wav"), codec="")]
    state = resolve(*failing, {"Clip Name": "Timeline 1", "File Path": ""}, clip(detected))
    assert names(state["timelines"]) == ["a.mp4 shots"]
    assert names(state["bins"]) == [
        "otio-shots: new.mp4: no .otio file beside it; run otio-shots detect on it first",
        "otio-shots: music.wav: not a video file",
        "otio-shots: Timeline 1: not a video file",
    ]
    assert (state["printed"], state["current_bin"]) == (names(state["bins"]), "Master")


def test_the_commands_own_message_is_shown(resolve, video, run):
    video.write_text("not video")
    said = run("detect", video).stderr.strip().removeprefix("otio-shots: ")
    state = resolve(clip(video), edition="studio")
    assert (state["timelines"], names(state["bins"])) == ([], [f"otio-shots: a.mp4: {said}"])


def test_damaged_video_gives_a_timeline_and_a_message(resolve, video):
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    state = resolve(clip(video), edition="studio")
    assert names(state["timelines"]) == ["a.mp4 shots"]
    assert "damaged" in state["bins"][0]["name"]


def test_only_our_empty_bins_are_cleared(resolve, detected):
    kept = [{"name": "otio-shots: in use", "holds_clips": True}, {"name": "Empty"}]
    state = resolve(clip(detected), bins=[{"name": "otio-shots: old", "current": True}, *kept])
    assert (names(state["bins"]), state["current_bin"]) == (names(kept), "Master")


@pytest.mark.parametrize(
    ("scenario", "message"),
    [({}, "select clips"), ({"no_project": True}, "open a project"), ({"old": True}, "this version")],
)
def test_nothing_to_work_on(resolve, scenario, message):
    state = resolve(**scenario)
    assert state["timelines"] == []
    assert state["printed"][0].startswith(f"otio-shots: {message}")
