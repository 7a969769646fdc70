"""Each format, from real video with numbered frames, with the clips shuffled so that no error can hide.

ALL_CASES=1 runs every rate with every timecode and number of audio streams.
"""

import os
from fractions import Fraction
from itertools import accumulate, pairwise, product
from typing import NamedTuple
from xml.etree import ElementTree

import aaf2
import av
import numpy as np
import opentimelineio as otio
import pytest
from click.testing import CliRunner

from otio_shots.cli import main
from tests.exports.cuts import NTSC_24, NTSC_30, NTSC_60, read_rows, write_rows
from tests.exports.readers import Event, chapters_in, events_in, events_on, fcpxml_frames, melt, stock
from tests.numbered import heard_in, numbered_video, numbers_in, timeline_for
from tests.videos import ffmpeg

EDGES = (0, 13, 31, 44, 60)
# The shots by their place in the video. The last two were a sequence of their own.
ORDER = (3, 2, 0, 1)
SPANS = [list(pairwise(EDGES))[index] for index in ORDER]
RECORDS = [0, *accumulate(end - start for start, end in SPANS)]
SEQUENCES = [("Sequence 2", 0, RECORDS[2]), ("Sequence 1", RECORDS[2], RECORDS[4])]
PITCHES = (700, 1900)
SUFFIXES = ("otio", "edl", "markers.edl", "xml", "fcpxml", "mlt", "aaf", "ffmeta", "vtt")
# Each start lies just before a minute at which drop-frame timecode skips labels.
CLOCKS = [
    (NTSC_24, "01:00:59:04", 87820),
    (Fraction(25), "10:00:59:04", 901479),
    (NTSC_30, "01:00:59;04", 109666),
    (NTSC_30, "01:00:59:04", 109774),
    (Fraction(50), "01:00:59:20", 182970),
    (NTSC_60, "01:00:59;20", 219344),
]


class Case(NamedTuple):
    rate: Fraction
    timecode: str | None
    origin: int
    streams: int

    @property
    def drop_frame(self):
        return ";" in (self.timecode or "")

    @property
    def events(self):
        return [Event(self.origin + a, b - a, at) for (a, b), at in zip(SPANS, RECORDS, strict=False)]


CASES = [
    Case(rate, timecode if timed else None, origin * timed, streams)
    for (index, (rate, timecode, origin)), timed, streams in product(enumerate(CLOCKS), (1, 0), range(3))
    if os.environ.get("ALL_CASES") or (streams == (index + timed) % 3 and (timed or index % 2))
]


@pytest.fixture(scope="module", params=CASES, ids=lambda c: f"{float(c.rate):.5g}-{c.timecode}-{c.streams}")
def case(request):
    return request.param


@pytest.fixture(scope="module")
def out(case, tmp_path_factory):
    """The exported files by suffix."""
    folder = tmp_path_factory.mktemp("edit")
    plain = numbered_video(
        folder / "plain.mov",
        range(EDGES[-1]),
        case.rate,
        EDGES[1:-1],
        pitches=PITCHES[: case.streams],
        g="25",
    )
    timecode = ("-timecode", case.timecode) if case.timecode else ()
    video = ffmpeg("-i", plain, "-map", "0", "-c", "copy", *timecode, folder / "prise réussie.mov")
    sheet = timeline_for(video, folder / "cuts.csv", EDGES[1:-1], distances=[0, 1, 0])
    rows = read_rows(sheet)
    write_rows(sheet, [rows[index] for index in ORDER])
    paths = {suffix: folder / f"out.{suffix}" for suffix in SUFFIXES}
    result = CliRunner().invoke(main, ["export", "-q", str(sheet), *(f"-o{path}" for path in paths.values())])
    assert (result.exit_code, result.stderr) == (0, "")
    return paths | {"video": video}


def pitches_in(render):
    with av.open(str(render)) as container:
        sound = np.concatenate([frame.to_ndarray()[0, ::2] for frame in container.decode(audio=0)])
    spectrum = np.abs(np.fft.rfft(sound / 32768, 2 * 48000))[::2]
    return [pitch for pitch in PITCHES if spectrum[pitch - 30 : pitch + 30].max() > 100]


def test_melt_renders_each_frame_with_its_sound(case, out, tmp_path):
    render = melt(out["mlt"], tmp_path / "render.mov")
    assert numbers_in(render) == [frame for span in SPANS for frame in range(*span)]
    with av.open(str(render)) as container:
        assert float(container.streams.video[0].guessed_rate) == pytest.approx(float(case.rate))
    assert pitches_in(render) == [*PITCHES[: case.streams]]
    if case.streams:
        beeps = np.array(heard_in(render).beeps) * float(case.rate)
        # After a seek melt may be a few milliseconds early, so the next shot's beep can reach the last frame.
        assert beeps[beeps < RECORDS[-1] - 0.5] == pytest.approx(RECORDS[:-1], abs=0.5)


def test_melt_finds_sound_that_is_stored_before_the_picture(tmp_path):
    plain = numbered_video(tmp_path / "plain.mov", range(30), Fraction(25), pitches=PITCHES)
    video = ffmpeg("-i", plain, "-map", "0:a", "-map", "0:v", "-c", "copy", tmp_path / "a.mov")
    assert pitches_in(melt(timeline_for(video, tmp_path / "a.mlt"), tmp_path / "render.mov")) == [*PITCHES]


@pytest.mark.parametrize("suffix", ["otio", "edl", "xml", "fcpxml", "aaf"])
def test_other_readers_find_the_same_cuts(case, out, suffix):
    assert events_in(out[suffix], case.rate) == case.events


@pytest.mark.parametrize("suffix", ["otio", "xml", "aaf"])
def test_other_readers_find_the_start_the_sound_and_the_sequences(case, out, suffix):
    timeline = stock(out[suffix])
    assert round(timeline.global_start_time.value) == case.origin
    assert [events_on(track) for track in timeline.audio_tracks()] == [case.events] * case.streams
    if suffix == "aaf":
        names = [[marker.name for marker in clip.markers] for clip in timeline.video_tracks()[0]]
        assert names == [["Sequence 2"], [], ["Sequence 1"], []]
    else:
        found = [
            (m.name, m.marked_range.start_time.value, m.marked_range.end_time_exclusive().value)
            for m in timeline.tracks.markers
        ]
        assert found == SEQUENCES


def test_edl_says_how_it_counts_and_marks_the_sequences(case, out):
    lines = out["edl"].read_text("utf-8").splitlines()
    assert lines[1] == ("FCM: DROP FRAME" if case.drop_frame else "FCM: NON-DROP FRAME")
    number, reel, channels, kind, _, _, record_in, _ = lines[3].split()
    assert (number, reel, channels, kind) == ("001", "AX", ("V", "B", "AA/V")[case.streams], "C")
    assert record_in == (case.timecode or "00:00:00:00")
    clips = stock(out["edl"], case.rate).video_tracks()[0]
    assert {clip.media_reference.target_url for clip in clips} == {str(out["video"])}
    # The stock adapter skips locators in drop-frame timecode.
    locators = [line.split(maxsplit=4) for line in lines if line.startswith("* LOC:")]
    found = [
        (name, otio.opentime.from_timecode(time, float(case.rate)).value) for *_, time, _, name in locators
    ]
    assert found == [(name, case.origin + start) for name, start, _ in SEQUENCES]


def test_marker_edl_has_a_one_frame_event_for_each_sequence(case, out):
    lines = out["markers.edl"].read_text().splitlines()
    for (name, start, end), event, note in zip(SEQUENCES, lines[3::3], lines[4::3], strict=True):
        frames = [otio.opentime.from_timecode(time, float(case.rate)).value for time in event.split()[-2:]]
        assert frames == [case.origin + start, case.origin + start + 1]
        assert note == f" |C:ResolveColorBlue |M:{name} |D:{end - start}"


def test_xml_links_each_picture_to_its_sound(case, out):
    root = ElementTree.parse(out["xml"])
    tracks = {kind: root.findall(f"sequence/media/{kind}/track") for kind in ("video", "audio")}
    shots = zip(*(track.findall("clipitem") for track in tracks["video"] + tracks["audio"]), strict=True)
    for items in shots:
        for item in items:
            linked = [
                tracks[link.findtext("mediatype")][int(link.findtext("trackindex")) - 1].findall("clipitem")[
                    int(link.findtext("clipindex")) - 1
                ]
                for link in item.iter("link")
            ]
            assert linked == (list(items) if case.streams else [])
            assert [link.text for link in item.iter("linkclipref")] == [other.get("id") for other in linked]
    assert [track.findtext("clipitem/sourcetrack/trackindex") for track in tracks["audio"]] == ["1", "2"][
        : case.streams
    ]
    for timecode in root.iter("timecode"):
        assert timecode.findtext("string") == (case.timecode or "00:00:00:00")
        assert timecode.findtext("displayformat") == ("DF" if case.drop_frame else "NDF")


def test_fcpxml_describes_the_asset_and_marks_the_sequences(case, out):
    root = ElementTree.parse(out["fcpxml"])
    asset = root.find(".//asset")
    assert [fcpxml_frames(asset.get(name), case.rate) for name in ("start", "duration")] == [
        case.origin,
        EDGES[-1],
    ]
    assert asset.get("audioSources") == (str(case.streams) if case.streams else None)
    assert asset.find("media-rep").get("src") == out["video"].as_uri()
    assert root.find(".//sequence").get("tcFormat") == ("DF" if case.drop_frame else "NDF")
    chapters = [
        (c.get("value"), fcpxml_frames(c.get("start"), case.rate)) for c in root.iter("chapter-marker")
    ]
    assert chapters == [("Sequence 2", case.events[0].source), ("Sequence 1", case.events[2].source)]
    assert [keyword.get("value")[-1] for keyword in root.iter("keyword")] == list("2211")


def test_aaf_has_one_master_clip_and_true_timecode(case, out):
    with aaf2.open(str(out["aaf"])) as file:
        (master,), (composition,) = file.content.mastermobs(), file.content.toplevel()
        assert master.name == out["video"].name
        for number, slot in enumerate(list(composition.slots)[: 1 + case.streams], 1):
            assert Fraction(slot.edit_rate) == case.rate
            found = [(c.mob_id, c.slot_id, c.start, c.start + c.length) for c in slot.segment.components]
            assert found == [(master.mob_id, number, *span) for span in SPANS]
        segments = [slot.segment for mob in file.content.mobs for slot in mob.slots]
        timecodes = [(s.start, s.drop) for s in segments if isinstance(s, aaf2.components.Timecode)]
        assert timecodes == [(case.origin, case.drop_frame)] * 2
        markers = list(composition.slots)[-1].segment.components
        found = [(m["Comment"].value, m["Position"].value, m["Position"].value + m.length) for m in markers]
        assert found == SEQUENCES


@pytest.mark.parametrize("suffix", ["ffmeta", "vtt"])
def test_ffmpeg_finds_each_chapter_on_its_frame(case, out, suffix):
    found = [
        (name, int(start * case.rate), int(end * case.rate)) for start, end, name in chapters_in(out[suffix])
    ]
    assert found == SEQUENCES
