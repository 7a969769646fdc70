"""Our CSV and JSON after a person, and a spreadsheet, have been at them."""

import csv
import json
from dataclasses import replace

import pytest

from otio_shots.exports.load import load_cut_list
from otio_shots.timeline.cutlist import from_detection
from tests.exports.cuts import NTSC_30, detection, marks, read_rows, saved, spans, write_rows

EDGES = (0, 30, 1075, 2100, 36160, 36200, 36240)
SOURCE = detection(EDGES, path="/media/été.mov", rate=NTSC_30, drop_frame=True, start_timecode=107892)
CLEAN = from_detection(SOURCE)


@pytest.fixture
def sheet(tmp_path):
    return saved(tmp_path / "cuts.csv", SOURCE)


@pytest.fixture
def rows(sheet):
    return read_rows(sheet)


@pytest.fixture
def export(run, sheet, tmp_path):
    def convert(rows=None):
        result = run("export", write_rows(sheet, rows) if rows else sheet, "-q", "-o", tmp_path / "out.otio")
        return load_cut_list(tmp_path / "out.otio") if result.exit_code == 0 else result.stderr

    return convert


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_sheet_as_spreadsheets_save_it(sheet, rows, export, encoding, delimiter):
    blank = [""] * len(rows[0])
    table = [["Cuts, day 1; final", *blank[1:]], blank, [], [f" {name.upper()}" for name in rows[0]]]
    for row in rows:
        table += [list(row.values()), blank]
    table.append(["Total", "", "", "", "36240"])
    with sheet.open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=delimiter).writerows(table)
    assert export() == CLEAN


@pytest.mark.parametrize(
    ("frames", "seconds"),
    [
        (lambda n: f"{n:,}", lambda s: f"{s:,.2f}"),
        (lambda n: f"{n:,}".replace(",", "."), lambda s: f"{round(s * 1000):,}".replace(",", ".")),
        (
            lambda n: f"{n:,}".replace(",", "\u202f"),
            lambda s: f"{s:,.3f}".replace(",", "\u202f").replace(".", ","),
        ),
        (lambda n: f"{n}.00", lambda s: f"{s:.3f}".rstrip("0").rstrip(".")),
    ],
    ids=["English", "German", "French", "general"],
)
def test_numbers_as_spreadsheets_format_them(rows, export, frames, seconds):
    for row in rows:
        row |= {column: frames(int(row[column])) for column in ("Start Frame", "End Frame", "Frames")}
        row |= {column: seconds(float(row[column])) for column in ("Start Seconds", "End Seconds")}
    assert export(rows) == CLEAN


def test_columns_may_be_moved_added_and_deleted(rows, export):
    kept = ("Source", "Detected", "End Timecode", "Set-up", "Start Timecode", "Sequence")
    assert export([{"Notes": "a, b"} | {column: row[column] for column in kept} for row in rows]) == CLEAN


@pytest.mark.parametrize(
    "change",
    [{"End Frame": "1075"}, {"Frames": "1075"}, {"End Timecode": "01:00:35:25"}, {"End Seconds": "35,87"}],
)
def test_rows_are_merged_by_any_column_that_gives_the_end(rows, export, change):
    cuts = export([rows[0] | change, *rows[2:]])
    assert (spans(cuts), marks(cuts)) == ([(0, 1075), *spans(CLEAN)[2:]], marks(CLEAN))


def test_rows_that_were_moved_and_deleted_play_in_their_new_order(rows, export):
    cuts = export([rows[5], rows[4], rows[0]])
    assert [clip.shot for clip in cuts.clips[:2]] == [SOURCE.shots[5], SOURCE.shots[4]]
    assert marks(cuts) == [(0, 80, "Sequence 2"), (80, 110, "Sequence 1")]


@pytest.mark.parametrize("copied", [True, False])
def test_a_missed_cut_is_added_as_a_copied_or_a_new_row(rows, export, copied):
    added = (rows[3] if copied else {}) | {"Shot": "Door", "Start Frame": "3000", "End Frame": "36160"}
    cuts = export([*rows[:3], rows[3] | {"End Frame": "3000"}, added, *rows[4:]])
    assert (spans(cuts)[3:5], marks(cuts)) == ([(2100, 3000), (3000, 36160)], marks(CLEAN))
    door = cuts.clips[4]
    assert (door.name, door.shot.boundary.frame, door.shot.breaking_distance) == ("Door", 3000, 0)


def test_sequences_follow_their_column_where_an_empty_cell_means_the_same_as_above(rows, export):
    names = ["Titles", "Harbour", "", "", "Harbour", "Sequence 2"]
    cuts = export([row | {"Sequence": name} for row, name in zip(rows, names, strict=True)])
    assert marks(cuts) == [(0, 30, "Titles"), (30, 36200, "Harbour"), (36200, 36240, "Sequence 2")]
    assert [clip.start for clip in cuts.clips if clip.joined_by_hand] == [2100]


def test_the_file_column_relinks(rows, export):
    cuts = export([row | {"File": "/new/summer.mov"} for row in rows])
    assert cuts.sources == (replace(SOURCE.media, path="/new/summer.mov"),)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"End Frame": "20"}, "the shot runs from frame 30 to 20"),
        ({"End Frame": "99999"}, "and its media from 0 to 36240"),
        ({"End Frame": "1.000"}, "End Frame is '1.000'; give a whole number"),
        ({"End Frame": "#REF!"}, "End Frame is '#REF!'"),
        ({"End Frame": "900", "Frames": "5"}, "End Frame gives frame 900 and Frames gives frame 35"),
        ({"End Seconds": "36"}, "End Seconds is 36, which may be 35.869 rounded"),
        ({"End Timecode": "01:01:00;00"}, "timecode 01:01:00;00 does not exist"),
        ({"Transition": "iris"}, "choose from cut, dissolve, fade, wipe"),
        ({"Detected": '{"start":3'}, "the Detected cell is not as we wrote it"),
    ],
)
def test_a_cell_that_is_wrong_or_ambiguous_is_named_with_its_line(rows, export, change, cause):
    message = export([rows[0], rows[1] | change, *rows[2:]])
    assert "cuts.csv: line 3: " in message and cause in message


def test_a_stored_frame_that_no_video_has_is_refused(run, rows, tmp_path):
    rows[0]["Detected"] = rows[0]["Detected"].replace('"start":0', f'"start":{10**400}')
    result = run("export", write_rows(tmp_path / "a.csv", rows), "-o", tmp_path / "a.edl")
    assert (result.exit_code, "line 2: a frame in the Detected cell" in result.stderr) == (1, True)


def test_json_needs_only_the_media_and_each_shots_range(tmp_path):
    media = {"path": "a.mov", "rate": 25, "frames": 90, "width": 64, "height": 36}
    document = {"format": "otio-shots", "version": 1, "media": [media]}
    document["shots"] = [{"start": 50, "end": 90}, {"start": 0, "end": 20}]
    (tmp_path / "a.json").write_text(json.dumps(document, indent=2), "utf-8-sig", newline="\r\n")
    cuts = load_cut_list(tmp_path / "a.json")
    assert [(clip.name, clip.start, clip.end) for clip in cuts.clips] == [
        ("Shot 001", 0, 40),
        ("Shot 002", 40, 60),
    ]
    assert cuts.sources[0].path == str(tmp_path / "a.mov")


@pytest.mark.parametrize("through", ["json", "csv", "otio"])
def test_a_shuffled_list_loses_nothing_in_any_format_that_we_read(run, sheet, rows, tmp_path, through):
    write_rows(sheet, [rows[index] for index in (4, 0, 5, 2, 1)])
    run("export", sheet, "-o", tmp_path / f"through.{through}")
    assert load_cut_list(tmp_path / f"through.{through}") == load_cut_list(sheet)
