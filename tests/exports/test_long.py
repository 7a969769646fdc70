"""Three hours, more than 999 events, and midnight."""

import os
from xml.etree import ElementTree

import pytest

from otio_shots.exports.load import load_cut_list
from otio_shots.timeline.cutlist import from_detection
from tests.commands import files_in
from tests.exports.cuts import NTSC_24, NTSC_30, NTSC_60, detection, long_detection, read_rows, saved, spans
from tests.exports.readers import Event, chapters_in, events_in

# Rate, drop-frame, the frames of 01:00:00:00 and of three hours, and the timecode at the end.
HOURS = [
    (NTSC_24, False, 86400, 258941, "03:59:49:05"),
    (NTSC_30, True, 107892, 323676, "04:00:00;00"),
    (NTSC_30, False, 108000, 323676, "03:59:49:06"),
    (NTSC_60, True, 215784, 647352, "04:00:00;00"),
]


@pytest.mark.parametrize(("rate", "drop_frame", "origin", "frames", "end"), HOURS)
def test_the_last_event_of_three_hours_is_exact(tmp_path, rate, drop_frame, origin, frames, end):
    source = long_detection(11, frames, rate=rate, drop_frame=drop_frame, start_timecode=origin)
    last = source.shots[-1].start

    def out(suffix):
        return saved(tmp_path / f"out.{suffix}", source)

    for suffix in ("otio", "edl", "xml", "fcpxml", "aaf"):
        assert events_in(out(suffix), rate)[-1] == Event(origin + last, frames - last, last), suffix
    for suffix in ("csv", "json"):
        assert spans(load_cut_list(out(suffix)))[-1] == (last, frames)
    for suffix in ("ffmeta", "vtt"):
        assert [int(seconds * rate) for seconds in chapters_in(out(suffix))[-1][:2]] == [last, frames]
    entry = ElementTree.parse(out("mlt")).findall("playlist/entry")[-1]
    assert (entry.get("in"), entry.get("out")) == (str(last), str(frames - 1))
    assert read_rows(out("csv"))[-1]["End Timecode"] == end
    *_, event = (line.split() for line in out("edl").read_text().splitlines() if line[:3].isdigit())
    assert event[-1] == event[-3] == end
    assert f"{event[-2]} " in out("markers.edl").read_text().splitlines()[-3]


@pytest.fixture
def feature(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return saved(tmp_path / "cuts.json", long_detection(2000, 20000))


def test_past_999_events_an_edl_continues_in_parts_that_the_summary_names(run, feature, tmp_path):
    result = run("export", "cuts.json", "-o", "film.edl")
    assert (
        result.stderr == "cuts.json: 2000 shots, 200 sequences -> film.edl, film.part2.edl, film.part3.edl\n"
    )
    parts = [(tmp_path / f"film{part}.edl").read_text().splitlines() for part in ("", ".part2", ".part3")]
    events = [[line.split() for line in part if line[:3].isdigit()] for part in parts]
    assert [part[-1][0] for part in events] == ["999", "999", "002"]
    assert parts[1][:2] == ["TITLE: film.mov (part 2 of 3)", "FCM: NON-DROP FRAME"]
    assert events[0][-1][-1] == events[1][0][-2] == "00:06:39:15"
    assert [event.source for event in events_in(tmp_path / "film.part3.edl", 25)] == [19980, 19990]


def test_a_shorter_list_takes_away_only_the_unedited_parts_of_the_earlier_one(run, feature, tmp_path):
    run("export", feature, "-o", "film.edl")
    with (tmp_path / "film.part2.edl").open("a") as edited:
        edited.write("* my note\n")
    saved(tmp_path / "film.edl")
    assert files_in(tmp_path) == ["cuts.json", "film.edl", "film.part2.edl"]


def test_a_whole_list_named_like_a_part_is_neither_removed_nor_replaced(run, feature, tmp_path):
    before = saved(tmp_path / "film.part2.edl").read_bytes()
    saved(tmp_path / "film.edl")
    result = run("export", feature, "-o", "film.edl")
    assert (result.exit_code, "film.part2.edl: is not a part of film.edl" in result.stderr) == (1, True)
    assert (tmp_path / "film.part2.edl").read_bytes() == before
    assert run("export", feature, "-o", "film.edl", "--force").exit_code == 0


# 23:59:57;00, so that midnight falls in the third shot, at frame 90.
LATE = {"rate": NTSC_30, "drop_frame": True, "start_timecode": 2589408 - 90}


@pytest.mark.parametrize("suffix", ["otio", "xml", "fcpxml", "aaf"])
def test_formats_that_count_frames_count_on_past_midnight(tmp_path, suffix):
    expected = [Event(LATE["start_timecode"] + s.start, s.end - s.start, s.start) for s in detection().shots]
    assert events_in(saved(tmp_path / f"out.{suffix}", **LATE), NTSC_30) == expected


@pytest.mark.parametrize("suffix", ["otio", "csv", "json"])
def test_a_timeline_past_midnight_reads_back(tmp_path, suffix):
    assert load_cut_list(saved(tmp_path / f"out.{suffix}", **LATE)) == from_detection(detection(**LATE))


@pytest.mark.parametrize("suffix", ["mlt", "ffmeta", "vtt"])
def test_formats_that_count_from_zero_ignore_midnight(tmp_path, suffix):
    late = saved(tmp_path / f"late.{suffix}", **LATE)
    assert late.read_bytes() == saved(tmp_path / f"zero.{suffix}", rate=NTSC_30).read_bytes()


def test_in_an_edl_source_timecode_wraps_at_midnight_and_record_timecode_avoids_it(run, tmp_path):
    edl, markers = tmp_path / "out.edl", tmp_path / "out.markers.edl"
    result = run("export", saved(tmp_path / "cuts.otio", **LATE), "-q", "-o", edl, "-o", markers)
    events = [line.split()[-4:] for line in edl.read_text().splitlines() if line[:3].isdigit()]
    assert events[2:4] == [
        ["23:59:59;15", "00:00:00;10", "00:00:02;15", "00:00:03;10"],
        ["00:00:00;10", "00:00:02;10", "00:00:03;10", "00:00:05;10"],
    ]
    assert " 00:00:03;10 00:00:03;11\n |C:ResolveColorBlue |M:Sequence 2 " in markers.read_text()
    assert result.stderr.replace(f"otio-shots: {tmp_path}{os.sep}", "").splitlines() == [
        "out.edl: record timecode cannot pass midnight, so it starts at 00:00:00:00",
        "out.edl: the source timecode of 'Shot 003' passes midnight, which some programs refuse",
        "out.markers.edl: record timecode cannot pass midnight, so it starts at 00:00:00:00",
    ]
