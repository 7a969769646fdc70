"""Names stay text in each format, and media is found again under them."""

import os
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from urllib.parse import unquote_to_bytes, urlsplit
from xml.etree import ElementTree

import aaf2
import opentimelineio as otio
import pytest

from otio_shots.exports.formats import default_outputs
from otio_shots.exports.load import load_cut_list
from otio_shots.exports.write import write
from otio_shots.timeline.cutlist import from_detection
from tests.exports.cuts import detection, read_rows, saved
from tests.exports.readers import chapters_in, fcpxml_events, melt, stock
from tests.numbered import numbered_video, numbers_in, timeline_for

ONE_LINE = "=1+1 #2 %20 %d &amp; <b> \"q\" 'a' ?x=1; a:b \\ 映画 кино 🎬 -->"
TWO_LINES = f"{ONE_LINE}\r\n002  AX V C\nend"
NOT_UNICODE = "caf\udce9"
posix_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")


def named(name):
    cuts = from_detection(detection(path=f"/media/{name}/{name}.mov"))
    clips = tuple(replace(clip, name=name) for clip in cuts.clips)
    return replace(cuts, clips=clips, sequences=tuple(replace(mark, name=name) for mark in cuts.sequences))


def from_url(url):
    parts = urlsplit(url)
    assert (parts.scheme, parts.query, parts.fragment) == ("file", "", "") and url.isascii()
    return unquote_to_bytes(parts.path).decode(errors="surrogateescape")


def names_in(path):
    """Return the media's path and the first sequence's name."""
    if path.suffix in (".csv", ".json"):
        cuts = load_cut_list(path)
        return cuts.sources[0].path, cuts.sequences[0].name
    if path.suffix == ".otio":
        timeline = stock(path)
        url = timeline.find_clips()[0].media_reference.target_url
        return from_url(url) if url.startswith("file:") else url, timeline.tracks.markers[0].name
    if path.suffix == ".edl":
        clips = stock(path, 25).video_tracks()[0]
        assert len(clips) == 6
        return clips[0].media_reference.target_url, clips[0].markers[0].name
    if path.suffix == ".aaf":
        with aaf2.open(str(path)) as file:
            locator = next(file.content.sourcemobs()).descriptor["Locator"][0]
            marker = list(next(file.content.toplevel()).slots)[-1].segment.components[0]
            return from_url(locator["URLString"].value), marker["Comment"].value
    root = ElementTree.parse(path)
    if path.suffix == ".xml":
        return from_url(root.findtext(".//pathurl")), root.findtext("sequence/marker/name")
    if path.suffix == ".fcpxml":
        assert len(fcpxml_events(path, 25)) == 6
        return from_url(root.find(".//media-rep").get("src")), root.find(".//chapter-marker").get("value")
    return root.findall(".//*[@name='resource']")[1].text, root.findtext(".//*[@name='text']")


@pytest.mark.parametrize("name", [ONE_LINE, TWO_LINES], ids=["one line", "line breaks"])
@pytest.mark.parametrize("suffix", ["otio", "xml", "fcpxml", "mlt", "aaf", "csv", "json"])
def test_a_name_is_kept_as_it_is(tmp_path, suffix, name):
    warnings = write(named(name), tmp_path / f"out.{suffix}").warnings
    assert names_in(tmp_path / f"out.{suffix}") == (f"/media/{name}/{name}.mov", name)
    # Final Cut refuses a line break in the name of a project.
    assert len(warnings) == (suffix == "fcpxml" and name == TWO_LINES)


def test_an_edl_keeps_a_name_of_one_line_and_says_what_it_replaced_in_others(tmp_path):
    edl = tmp_path / "out.edl"
    assert write(named(ONE_LINE), edl).warnings == ()
    assert names_in(edl) == (f"/media/{ONE_LINE}/{ONE_LINE}.mov", ONE_LINE)
    warnings = write(named(TWO_LINES), edl).warnings
    held = f"{ONE_LINE}  002  AX V C end"
    assert names_in(edl) == (f"/media/{held}/{held}.mov", held)
    assert f"{edl}: this format cannot hold '\\r', '\\n', so {TWO_LINES!r} became {held!r}" in warnings


def test_a_name_cannot_add_a_field_or_an_event_to_a_marker_edl(tmp_path):
    edl = tmp_path / "out.markers.edl"
    assert "cannot hold '|', '\\n'" in write(named("a |D:1\nb"), edl).warnings[0]
    assert edl.read_text().splitlines()[4] == " |C:ResolveColorBlue |M:a _D:1 b |D:100"


def test_chapters_keep_their_names(tmp_path):
    assert write(named(TWO_LINES), tmp_path / "out.ffmeta").warnings == ()
    assert [title for *_, title in chapters_in(tmp_path / "out.ffmeta")] == [TWO_LINES] * 2
    assert len(write(named("<b>&amp;\n\n-->"), tmp_path / "out.vtt").warnings) == 1
    assert [title for *_, title in chapters_in(tmp_path / "out.vtt")] == ["&lt;b&gt;&amp;amp;  --&gt;"] * 2


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(1)", " =1", "\t=1", "'=1"])
def test_no_cell_is_a_formula(tmp_path, name):
    sheet = saved(tmp_path / "out.csv", named(name))
    assert [read_rows(sheet)[0][column] for column in ("Shot", "Sequence")] == [f"'{name}"] * 2
    assert load_cut_list(sheet).clips[0].name == name


@pytest.mark.parametrize("suffix", ["otio", "xml", "fcpxml", "aaf", "csv", "json"])
def test_a_file_name_that_is_not_unicode_still_relinks(tmp_path, suffix):
    path = f"/media/{NOT_UNICODE}.mov"
    assert names_in(saved(tmp_path / f"out.{suffix}", path=path))[0] == path


@pytest.mark.parametrize(
    ("suffix", "name", "shown"),
    [("mlt", NOT_UNICODE, r"\xe9"), ("edl", NOT_UNICODE, r"\xe9"), ("mlt", "caf\a", r"\x07")],
)
def test_where_a_path_cannot_be_held_a_warning_says_what_was_replaced(tmp_path, suffix, name, shown):
    warnings = write(detection(path=f"/media/{name}.mov"), tmp_path / f"out.{suffix}").warnings
    assert names_in(tmp_path / f"out.{suffix}")[0] == "/media/caf_.mov"
    assert any(f"cannot hold '{shown}'" in line and "'/media/caf_.mov'" in line for line in warnings)


@pytest.mark.parametrize(
    ("reel", "held"), [("A001", "A001"), ("A001 C002_230101", "A001_C00"), ("bl", "bl_")]
)
def test_a_reel_fits_its_column(tmp_path, reel, held):
    warnings = write(detection(reel=reel), tmp_path / "out.edl").warnings
    timeline = stock(tmp_path / "out.edl", 25)
    assert timeline.video_tracks()[0][0].metadata["cmx_3600"]["reel"] == held
    assert len(warnings) == (reel != held)


def test_a_path_that_mlt_cannot_open_gets_a_warning(tmp_path):
    assert "will not find /a\\?.mov" in write(detection(path="/a\\?.mov"), tmp_path / "out.mlt").warnings[0]


@posix_only
@pytest.mark.parametrize("paths", ["absolute", "relative"])
def test_melt_finds_the_media(run, tmp_path, paths):
    job, folder = tmp_path / "job", tmp_path / "job" / "é #1 %20?"
    folder.mkdir(parents=True)
    video = numbered_video(tmp_path / "a.mov", range(8), Fraction(25), pitches=())
    timeline = timeline_for(video.rename(folder / f"{TWO_LINES}.mov"), tmp_path / "a.otio", [3])
    assert run("export", timeline, "-q", "--paths", paths, "-o", job / "a.mlt").stderr == ""
    if paths == "relative":
        job = job.rename(tmp_path / "moved")
    assert numbers_in(melt(job / "a.mlt", tmp_path / "render.mov")) == list(range(8))


@pytest.mark.parametrize(
    ("mapping", "path", "url"),
    [
        (
            "/media=/Volumes/My Media",
            "/Volumes/My Media/day 1/a.mov",
            "file:///Volumes/My%20Media/day%201/a.mov",
        ),
        ("/media/=M:", "M:\\day 1\\a.mov", "file:///M:/day%201/a.mov"),
        ("/media/day 1=D:/a=b", "D:\\a=b\\a.mov", "file:///D:/a%3Db/a.mov"),
        ("/media=\\\\nas\\rushes", "\\\\nas\\rushes\\day 1\\a.mov", "file://nas/rushes/day%201/a.mov"),
    ],
)
def test_a_path_map_names_the_media_as_the_editor_mounts_it(run, tmp_path, monkeypatch, mapping, path, url):
    monkeypatch.chdir(tmp_path)
    saved(Path("in.otio"), path="/media/day 1/a.mov")
    outputs = [f"-oout.{suffix}" for suffix in ("otio", "mlt", "edl", "csv", "json", "fcpxml", "xml")]
    assert (
        run("export", "in.otio", "-q", "--path-map", "/=/other", "--path-map", mapping, *outputs).stderr == ""
    )
    assert {names_in(Path(f"out.{suffix}"))[0] for suffix in ("otio", "mlt", "edl", "csv", "json")} == {path}
    assert ElementTree.parse("out.fcpxml").find(".//media-rep").get("src") == url
    assert ElementTree.parse("out.xml").findtext(".//pathurl") == url.replace("///", "//localhost/")
    run("export", "out.otio", "--paths", "url", "-o", "url.otio")
    assert {clip.media_reference.target_url for clip in stock(Path("url.otio")).find_clips()} == {url}
    mounted = mapping.partition("=")[2]
    # Windows ignores case.
    back = mounted if mounted.startswith("/") else mounted.lower()
    run("export", "url.otio", "--path-map", f"{back}=/back", "-o", "back.json")
    assert names_in(Path("back.json"))[0] == ("/back/a.mov" if "a=b" in path else "/back/day 1/a.mov")


def test_a_path_map_matches_whole_folders_and_says_when_none_does(run, tmp_path):
    result = run("export", saved(tmp_path / "in.otio"), "--path-map", "/med=/x", "-o", tmp_path / "out.mlt")
    assert "no path map covers /media/film.mov" in result.stderr
    assert names_in(tmp_path / "out.mlt")[0] == "/media/film.mov"


@pytest.mark.parametrize("suffix", ["otio", "csv", "json"])
def test_relative_paths_follow_the_timeline_when_both_are_moved(run, tmp_path, suffix):
    timeline = saved(tmp_path / "in.otio", path=str(tmp_path / "job" / "rushes" / "a b.mov"))
    run("export", timeline, "--paths", "relative", "-o", tmp_path / "job" / "edit" / f"out.{suffix}")
    moved = (tmp_path / "job").rename(tmp_path / "moved") / "edit" / f"out.{suffix}"
    assert tmp_path.name not in moved.read_text()
    assert load_cut_list(moved).sources[0].path == os.fspath(tmp_path / "moved" / "rushes" / "a b.mov")


@posix_only
def test_videos_with_the_longest_names_get_outputs_of_their_own(tmp_path):
    videos = [tmp_path / f"{'é' * 125}{number}.mov" for number in (1, 2)]
    outputs = {saved(path) for video in videos for path in default_outputs(video, ["otio", "markers.edl"])}
    assert len(outputs) == 4 and all(path.name.startswith("é" * 100) for path in outputs)


def test_clips_may_be_named_after_their_file(run, tmp_path):
    outputs = tmp_path / "out.otio", tmp_path / "out.xml"
    run("export", saved(tmp_path / "in.otio"), "--clip-names", "file", "-o", outputs[0], "-o", outputs[1])
    for output in outputs:
        assert {clip.name for clip in otio.adapters.read_from_file(str(output)).find_clips()} == {"film.mov"}
