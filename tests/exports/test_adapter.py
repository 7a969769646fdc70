"""Our plugin, through OpenTimelineIO's own functions and tools."""

import re
import subprocess
import sys

import opentimelineio as otio
import pytest

import otio_shots
from otio_shots.exports.formats import FORMATS
from tests.commands import environment
from tests.exports.cuts import detection, saved
from tests.exports.readers import events_on, stock

SEAL = re.compile("otio-shots-seal-[0-9a-f]+")


def python(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=environment(), capture_output=True, text=True, check=False)


def otioconvert(*arguments):
    return python("-c", "from opentimelineio.console.otioconvert import main; main()", *arguments)


def starts(timeline):
    return [event.source for event in events_on(timeline.video_tracks()[0])]


@pytest.mark.parametrize("name", ["clip.mp4", "CLIP.MOV"])
def test_a_video_reads_as_the_timeline_that_detect_writes(three_shots, tmp_path, name):
    video = tmp_path / name
    video.write_bytes(three_shots.read_bytes())
    timeline = otio.adapters.read_from_file(str(video))
    assert starts(timeline) == [0, 40, 80]
    assert timeline.is_equivalent_to(otio_shots.to_timeline(otio_shots.detect(video)))


def test_options_as_python_values(three_shots):
    timeline = otio.adapters.read_from_file(str(three_shots), start="20f", end=3.5, timecode="01:00:00;00")
    assert [event[:2] for event in events_on(timeline.tracks[0])] == [
        (107912, 20),
        (107932, 40),
        (107972, 25),
    ]


def test_otioconvert_passes_options_whatever_type_it_gives_them(three_shots, tmp_path):
    options = ("start=00:00:01:00", "end=100f", "sensitivity=0.5", "crop=0,0,200,100", "timecode=00:00:00:00")
    result = otioconvert("-i", three_shots, "-o", tmp_path / "a.otio", *(f"-a{option}" for option in options))
    assert (result.returncode, result.stderr) == (0, "")
    assert starts(stock(tmp_path / "a.otio")) == [30, 40, 80]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"colour": 1}, "unknown option 'colour'"),
        ({"sensitivity": 7}, "sensitivity cannot be 7"),
        ({"timecode": "00:00:00:45"}, "timecode 00:00:00:45 does not exist"),
    ],
)
def test_a_bad_option_is_an_otio_error(three_shots, options, cause):
    with pytest.raises(otio.exceptions.OTIOError, match=cause):
        otio.adapters.read_from_file(str(three_shots), **options)


def test_bad_input_is_an_otio_error_that_names_it(tmp_path):
    (tmp_path / "notes.mov").write_text("not a video")
    with pytest.raises(otio.exceptions.OTIOError, match=r"notes\.mov: "):
        otio.adapters.read_from_file(str(tmp_path / "notes.mov"))


def test_damage_is_a_warning_and_a_marker(three_shots, tmp_path):
    data = three_shots.read_bytes()
    (tmp_path / "cut.mp4").write_bytes(data[: len(data) * 2 // 3])
    with pytest.warns(UserWarning, match=r"cut\.mp4: damaged from frame"):
        timeline = otio.adapters.read_from_file(str(tmp_path / "cut.mp4"))
    assert timeline.video_tracks()[0][-1].markers[-1].name.startswith("Damaged")


@pytest.mark.parametrize("name", sorted(set(FORMATS) - {"otio", "html", "aaf"}))
def test_each_writer_is_an_adapter_of_its_own_name(run, tmp_path, name):
    source, adapter = saved(tmp_path / "a.otio"), f"otio_shots_{name.replace('.', '_')}"
    options = {"path_map": ["/media=M:"], "timecode": "10:00:00:00", "clip_names": "file"}
    otio.adapters.write_to_file(stock(source), str(tmp_path / "any.name"), adapter, **options)
    flags = ("--path-map=/media=M:", "--timecode=10:00:00:00", "--clip-names=file")
    run("export", source, "-o", tmp_path / f"b.{name}", *flags)
    written, exported = ((tmp_path / file).read_text("utf-8") for file in ("any.name", f"b.{name}"))
    assert SEAL.sub("", written) == SEAL.sub("", exported)


def test_otioconvert_goes_from_a_video_to_our_writer(three_shots, tmp_path):
    aaf = tmp_path / "a.aaf"
    result = otioconvert("-i", three_shots, "-o", aaf, "-O", "otio_shots_aaf", "-A", "timecode=01:00:00;00")
    assert (result.returncode, result.stderr) == (0, "")
    assert starts(stock(aaf)) == [107892, 107932, 107972]


def test_a_writer_warns_and_refuses_in_otios_own_ways(tmp_path):
    timeline, output = otio_shots.to_timeline(detection(reel="a long reel")), str(tmp_path / "a.edl")
    with pytest.warns(UserWarning, match="became 'a_long_r'"):
        otio.adapters.write_to_file(timeline, output, "otio_shots_edl")
    with pytest.raises(otio.exceptions.OTIOError, match="unknown option 'rate'"):
        otio.adapters.write_to_file(timeline, output, "otio_shots_edl", rate=25)
    with pytest.raises(otio.exceptions.OTIOError, match="no video clips"):
        otio.adapters.write_to_file(otio.schema.Timeline(), output, "otio_shots_edl")


def test_reading_another_file_loads_none_of_our_work(tmp_path):
    script = """
import sys, opentimelineio as otio
otio.adapters.read_from_file(sys.argv[1])
print(*sorted(name for name in sys.modules if name.startswith("otio_shots")))
print("mov" in otio.adapters.suffixes_with_defined_adapters(read=True))
print(*{"av", "numpy", "cv2", "click", "msgspec", "jinja2"} & set(sys.modules))
"""
    result = python("-c", script, saved(tmp_path / "a.otio"))
    assert result.stdout.splitlines() == ["otio_shots otio_shots.adapter", "True", ""]
