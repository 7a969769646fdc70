"""The shape of our timeline, and what `export` makes of one that an editor has changed."""

import json
from pathlib import Path

import aaf2
import opentimelineio as otio
import pytest
from hypothesis import given
from hypothesis import strategies as st
from opentimelineio.opentime import RationalTime, TimeRange

import otio_shots
from otio_shots.exports.load import load_cut_list
from otio_shots.timeline.cutlist import from_detection
from otio_shots.timeline.read import read_cut_list
from otio_shots.values import Damage
from tests.exports.cuts import MONO, NTSC_24, NTSC_30, STEREO, detection, marks, saved, spans
from tests.exports.readers import Event, events_in, events_on, stock

FIXTURES = Path(__file__).parent.parent / "fixtures"
ORIGIN = 90000


def frames(start, length, rate=25):
    return TimeRange(RationalTime(start, rate), RationalTime(length, rate))


@pytest.fixture
def timeline():
    return otio_shots.to_timeline(detection(start_timecode=ORIGIN))


@pytest.fixture
def export(run, tmp_path):
    """Save a timeline as another program would, export it, and return the cut list and the warnings."""

    def convert(timeline, *options, suffix="json"):
        otio.adapters.write_to_file(timeline, str(tmp_path / "edited.otio"))
        result = run("export", tmp_path / "edited.otio", "-q", "-o", tmp_path / f"out.{suffix}", *options)
        assert result.exit_code == 0, result.stderr
        return load_cut_list(tmp_path / f"out.{suffix}"), result.stderr

    return convert


@given(
    st.lists(st.integers(1, 10**5), min_size=2, max_size=9, unique=True).map(sorted),
    st.sampled_from([NTSC_24, NTSC_30]),
    st.integers(0, 2 * 10**6),
    st.lists(st.sampled_from([MONO, STEREO]), max_size=3),
)
def test_clips_tile_the_media_from_its_timecode_and_read_back(edges, rate, origin, audio):
    source = detection(
        edges, [edge % 10 for edge in edges[2:]], rate=rate, start_timecode=origin, audio=tuple(audio)
    )
    timeline = otio_shots.to_timeline(source)
    expected = [Event(origin + s.start, s.end - s.start, s.start - edges[0]) for s in source.shots]
    assert [events_on(track) for track in timeline.tracks] == [expected] * (1 + len(audio))
    assert {type(item) for track in timeline.tracks for item in track} == {otio.schema.Clip}
    assert timeline.global_start_time == RationalTime(origin + edges[0], float(rate))
    assert read_cut_list(timeline) == from_detection(source)


def test_editors_get_the_metadata_that_links_sound_and_shows_markers(tmp_path):
    timeline = stock(saved(tmp_path / "a.otio", audio=(STEREO, MONO), start_timecode=ORIGIN))
    assert [track.name for track in timeline.tracks] == ["Video 1", "Audio 1", "Audio 2"]
    for link, clips in enumerate(zip(*timeline.tracks, strict=True), 1):
        assert {clip.metadata["Resolve_OTIO"]["Link Group ID"] for clip in clips} == {link}
        assert {clip.metadata["PremierePro_OTIO"]["LinkID"] for clip in clips} == {str(link)}
        references = [(r.name, r.target_url, r.available_range) for r in (c.media_reference for c in clips)]
        assert references == [("film.mov", "/media/film.mov", frames(ORIGIN, 240))] * 3
    (channel,) = clips[2].metadata["Resolve_OTIO"]["Channels"]
    assert dict(channel) == {"Source Channel ID": 0, "Source Track ID": 1}
    assert [
        (m.name, m.comment, m.metadata["Resolve_OTIO"]["Note"], m.marked_range)
        for m in timeline.tracks.markers
    ] == [
        (*["Sequence 1"] * 3, frames(0, 100)),
        (*["Sequence 2"] * 3, frames(100, 140)),
    ]


def test_our_metadata_is_strict_json_and_describes_each_boundary(tmp_path):
    source = detection(distances=(1, 4, float("inf"), 2, 6), damage=[Damage(210, 215, "corrupt frames")])
    document = json.loads(saved(tmp_path / "a.otio", source).read_text(), parse_constant=pytest.fail)
    assert document["metadata"]["otio_shots"]["version"] == 1
    clips = document["tracks"]["children"][0]["children"]
    assert [clip["metadata"]["otio_shots"]["breaking_distance"] for clip in clips] == [None, 1, 4, None, 2, 6]
    dissolve = {"frame": 160, "kind": "dissolve", "first": 157, "last": 163, "confidence": 0.75}
    assert clips[4]["metadata"]["otio_shots"]["boundary"] == dissolve
    timeline = stock(tmp_path / "a.otio")
    found = [(marker.name, marker.marked_range) for clip in timeline.tracks[0] for marker in clip.markers]
    assert found == [("Dissolve", frames(160, 4)), ("Damaged: corrupt frames", frames(210, 5))]


def test_shots_of_one_set_up_share_a_colour_where_the_format_has_one(tmp_path):
    def clips(suffix):
        return list(stock(saved(tmp_path / f"a.{suffix}")).video_tracks()[0].clone())

    def only_first_and_third(value):
        return [value, None, value, None, None, None]

    assert [clip.color and clip.color.name for clip in clips("otio")] == only_first_and_third("Orange")
    labels = [clip.metadata["fcp_xml"].get("labels", {}).get("label2") for clip in clips("xml")]
    assert labels == only_first_and_third("Mango")
    with aaf2.open(str(saved(tmp_path / "a.aaf"))) as file:
        parts = next(file.content.toplevel()).slots[0].segment.components
        levels = [[tag.value for tag in part["ComponentAttributeList"].value or ()] or None for part in parts]
    assert levels == only_first_and_third([65535, 32768, 0])
    assert saved(tmp_path / "a.fcpxml").read_text().count('value="Sequence 1, Set-up 0"') == 2


@pytest.mark.parametrize("suffix", ["otio", "json", "csv"])
def test_files_of_format_version_1_open(suffix):
    """These files are never made again: every later release must read them as they are."""
    cuts = load_cut_list(FIXTURES / f"timeline-v1.{suffix}")
    facts = {
        "rate": NTSC_30,
        "drop_frame": True,
        "start_timecode": 107892,
        "audio": (STEREO, MONO),
        "reel": "A001",
    }
    assert cuts == from_detection(detection(damage=[Damage(210, 215, "corrupt frames")], **facts))


def test_clips_that_were_moved_trimmed_split_and_lifted(timeline, export, tmp_path):
    for track in timeline.tracks:
        first, second, third = track[0].clone(), track[1].clone(), track[2].clone()
        halves = first, first.clone()
        halves[0].source_range, halves[1].source_range = frames(ORIGIN, 10), frames(ORIGIN + 10, 20)
        second.source_range = frames(ORIGIN + 35, 20)
        track[:] = [third, otio.schema.Gap(source_range=frames(0, 7)), second, *halves]
    cuts, warnings = export(timeline, "-o", tmp_path / "out.fcpxml", "-o", tmp_path / "out.edl")
    assert (spans(cuts), warnings) == ([(75, 100), (35, 55), (0, 10), (10, 30)], "")
    expected = [
        Event(ORIGIN + start, length, at)
        for start, length, at in [(75, 25, 0), (35, 20, 32), (0, 10, 52), (10, 20, 62)]
    ]
    assert events_in(tmp_path / "out.fcpxml", 25) == events_in(tmp_path / "out.edl", 25) == expected


def test_tracks_nests_and_transitions_become_what_is_seen_and_otio_keeps_them_all(timeline, export, tmp_path):
    video = timeline.tracks[0]
    nest = otio.schema.Stack(
        children=[otio.schema.Track(children=[video[5].clone()])], source_range=frames(5, 10)
    )
    timeline.tracks.append(otio.schema.Track(children=[otio.schema.Gap(source_range=frames(0, 40)), nest]))
    video[3].enabled = False
    video.insert(1, otio.schema.Transition(in_offset=RationalTime(2, 25), out_offset=RationalTime(2, 25)))
    cuts, warnings = export(timeline, "-o", tmp_path / "whole.otio")
    assert spans(cuts) == [(0, 30), (30, 40), (205, 215), (50, 75), (75, 100), (160, 200), (200, 240)]
    assert cuts.clips[-2].start == 160
    assert all(said in warnings for said in ("transitions became cuts", "topmost clip", "sound was edited"))
    assert "whole.otio" not in warnings
    assert stock(tmp_path / "whole.otio").tracks.is_equivalent_to(timeline.tracks)


def test_a_timeline_from_which_an_editor_dropped_our_metadata(timeline, export):
    for owner in (timeline, *timeline.find_clips(), *timeline.tracks.markers):
        owner.metadata.pop("otio_shots", None)
    for clip in timeline.find_clips():
        clip.media_reference.target_url = "file://localhost/D%3a/my%20film.mov"
    timeline.tracks.markers[1].marked_range = frames(ORIGIN + 100, 0)
    cuts, _ = export(timeline)
    assert spans(cuts) == spans(from_detection(detection()))
    assert marks(cuts) == [(0, 100, "Sequence 1"), (100, 240, "Sequence 2")]
    (media,) = cuts.sources
    assert (media.path, media.start_timecode, media.audio) == ("D:\\my film.mov", ORIGIN, (STEREO,))


def foreign(*clips):
    """Each clip is a file name, its available range and its source range."""
    items = [
        otio.schema.Clip(name, otio.schema.ExternalReference(f"/m/{name}", whole), part)
        for name, whole, part in clips
    ]
    return otio.schema.Timeline("edit", [otio.schema.Track(children=items)])


def test_stills_other_rates_and_slow_motion(export):
    timeline = foreign(
        ("a.mov", frames(0, 100), frames(10, 20)),
        ("logo.png", frames(0, 1), frames(0, 50)),
        ("b.mov", frames(500, 200, 50), frames(520, 40, 50)),
        ("a.mov", frames(0, 100), frames(90, 30)),
    )
    timeline.tracks[0][3].effects.append(otio.schema.LinearTimeWarp(time_scalar=0.25))
    cuts, warnings = export(timeline)
    assert spans(cuts) == [(10, 30), (0, 50), (20, 60), (90, 100)]
    assert [clip.end for clip in cuts.clips] == [20, 70, 90, 100]
    assert "speed changes were left out" in warnings and "were shortened" in warnings


def test_rounded_rates_and_timecode_that_an_editor_restarted_at_midnight(export):
    day = 24 * 3600 * 24
    cuts, _ = export(foreign(("a.mov", frames(day - 10, 100, 23.98), frames(5, 20, 23.976))))
    assert (cuts.rate, cuts.sources[0].rate, spans(cuts)) == (NTSC_24, NTSC_24, [(15, 35)])


@pytest.mark.parametrize("suffix", ["otio", "json", "csv"])
@pytest.mark.parametrize(
    ("options", "starts"),
    [
        (("--sequence-threshold", 3), [0, 75, 100, 200]),
        (("--sequence-threshold", 99), [0]),
        (("--sequences", 3), [0, 100, 200]),
    ],
)
def test_regrouping_needs_no_video(run, tmp_path, suffix, options, starts):
    path = saved(tmp_path / f"a.{suffix}")
    assert run("export", path, "-o", path, "-q", *options).stderr == ""
    assert [start for start, *_ in marks(load_cut_list(path))] == starts
    # A grouping is not taken for work done by hand, so it can be undone.
    run("export", path, "-o", path, "--sequence-threshold", 7)
    assert load_cut_list(path) == from_detection(detection())


@pytest.mark.parametrize("suffix", ["otio", "json", "csv"])
def test_a_marker_that_was_moved_and_renamed_survives_regrouping_twice(
    timeline, export, run, tmp_path, suffix
):
    first, second = timeline.tracks.markers
    first.marked_range, second.marked_range, second.name = frames(0, 30), frames(30, 210), "Harbour"
    cuts, warnings = export(timeline, "--sequences", 1, suffix=suffix)
    assert marks(cuts) == [(0, 30, "Sequence 1"), (30, 240, "Harbour")]
    assert "cannot be made into 1 sequence: those set by hand are kept" in warnings
    run("export", tmp_path / f"out.{suffix}", "-o", tmp_path / "again.json", "--sequence-threshold", 5)
    expected = [(0, 30, "Sequence 1"), (30, 200, "Harbour"), (200, 240, "Sequence 3")]
    assert marks(load_cut_list(tmp_path / "again.json")) == expected


@pytest.mark.parametrize("suffix", ["otio", "json"])
def test_timecode_moves_the_media_the_timeline_and_the_markers(export, tmp_path, suffix):
    timeline = otio_shots.to_timeline(detection(rate=NTSC_30, start_timecode=500))
    cuts, _ = export(timeline, "--timecode", "01:00:00;00", "-o", tmp_path / "out.edl", suffix=suffix)
    facts = {"rate": NTSC_30, "start_timecode": 107892, "drop_frame": True, "timecode_source": "option"}
    assert cuts == from_detection(detection(**facts))
    assert " 01:00:00;00 01:00:01;00 01:00:00;00 01:00:01;00\n" in (tmp_path / "out.edl").read_text()
