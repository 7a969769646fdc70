"""What the page shows: pictures, timecodes, the video and people's text."""

import json
import shutil
from fractions import Fraction
from importlib.resources import files
from random import Random

import pytest
from playwright.sync_api import expect

from otio_shots.exports.load import load_cut_list
from otio_shots.review import pictures
from otio_shots.timecode import format_timecode, parse_timecode
from tests.numbered import edit, numbered_video, timeline_for
from tests.review.reviewer import sequence_starts, spans
from tests.videos import encode, ffmpeg, shots

NTSC = Fraction(30000, 1001)


def test_each_shot_has_its_picture_timecode_and_transition(page):
    assert [page.numbers_pictured(card) for card in page.cards.all()] == [
        [10],
        [30],
        [50],
        [70],
        [100],
        [135],
    ]
    expect(page.cards.nth(4)).to_have_text("Shot 005Dissolve 70% 00:00:03:051.6 s")
    expect(page.find("#summary")).to_have_text("6 shots · 2 sequences · 6.0 s · 25 fps")


def test_detect_writes_the_page(run, tab, three_shots, tmp_path):
    assert run("detect", three_shots, "-o", tmp_path / "a.html").exit_code == 0
    tab.goto((tmp_path / "a.html").as_uri())
    expect(tab.locator(".shot time")).to_have_text(["00:00:00:00", "00:00:01:10", "00:00:02:20"])


@pytest.mark.parametrize(
    ("name", "arguments", "first"),
    [
        ("b.mp4", "-i a.mp4 -c copy", 0),
        ("b.mp4", "-i a.mp4 -c copy -output_ts_offset 3", 0),
        ("b.mp4", "-ss 0.5 -i a.mp4 -c copy", 12),
        ("b.mkv", "-i a.mp4 -c copy", 0),
        ("b.webm", "-i a.mp4 -c:v libvpx -deadline realtime -an -output_ts_offset 3", 0),
    ],
    ids=["mp4", "late start", "trimmed", "mkv", "webm"],
)
def test_the_video_shows_the_very_frame_of_the_shot_clicked(
    review, tmp_path, monkeypatch, name, arguments, first
):
    monkeypatch.chdir(tmp_path)
    numbered_video(tmp_path / "a.mp4", range(90), Fraction(24000, 1001), bf="3", preset="superfast")
    source = ffmpeg(*arguments.split(), tmp_path / name)
    page = review(timeline_for(source, tmp_path / "a.json", (17, 59)))
    page.cards.nth(2).click()
    page.expect_on_screen(first + 59)
    page.press(",")
    page.expect_on_screen(first + 58)
    page.press("ArrowLeft")
    page.expect_on_screen(first)


def test_playing_follows_the_shots_and_a_cut_lands_on_the_frame_seen(page):
    page.wait_for_video()
    page.press("ArrowRight", "l", "l")
    page.tab.wait_for_function("() => document.querySelector('#timecode').value > '00:00:03:10'")
    page.press("k")
    expect(page.find("[data-do=play] use")).to_have_attribute("href", "#i-play")
    frame, _ = parse_timecode(page.find("#timecode").input_value(), Fraction(25))
    page.expect_on_screen(frame)
    page.press("c")
    assert frame > 85
    assert frame in [start for start, _ in spans(page.exported())]


def test_a_new_shot_gets_its_picture_from_the_video(page):
    page.wait_for_video()
    page.press("End", ",", ",", ",", "c")
    expect(page.cards.nth(5).locator("canvas")).to_have_attribute("width", "480")


def test_where_the_video_does_not_play_a_cut_is_added_by_timecode(review, tmp_path):
    video = numbered_video(tmp_path / "a.mp4", range(60), NTSC, preset="ultrafast")
    master = "-c:v prores -timecode 01:00:59;20 -output_ts_offset 3"
    source = ffmpeg("-i", video, *master.split(), tmp_path / "a.mov")
    page = review(timeline_for(source, tmp_path / "a.json", (40,)))
    expect(page.find("#no-video")).to_be_visible()
    assert page.numbers_pictured(page.find("#still")) == [20]
    page.find("#timecode").fill("01:01:00;12")
    page.click("Add cut")
    assert spans(page.exported()) == [(0, 20), (20, 40), (40, 60)]
    page.find("#video-file").set_input_files(video)
    page.expect_on_screen(20)


@pytest.mark.parametrize(
    ("rate", "drop_frame"),
    [("25", False), ("24000/1001", False), ("30000/1001", True), ("60000/1001", True), ("120", False)],
)
def test_timecodes_are_those_of_the_exports_and_can_be_typed_back(tab, rate, drop_frame):
    script = (files("otio_shots.review") / "assets" / "timecode.js").read_text()
    frames = [*range(0, 3700), *Random(0).sample(range(2_000_000), 500)]
    found = tab.evaluate(
        f"""([media, frames]) => {{ {script}; const clock = new Clock(media);
        const labels = frames.map((frame) => clock.label(frame));
        return labels.map((label) => label + " " + clock.frame(label, 0)).join(); }}""",
        [{"rate": rate, "start_timecode": 1_000_000, "drop_frame": drop_frame}, frames],
    )
    labels = [format_timecode(1_000_000 + frame, Fraction(rate), drop_frame) for frame in frames]
    assert found.split(",") == [f"{label} {frame}" for label, frame in zip(labels, frames, strict=True)]


def test_markup_in_names_stays_text(review, video, tmp_path):
    name = "<img src=x onerror=alert(1)> <!--<script> \"&amp;' $data #1 50%?.mp4"
    markup = "</script></title><b id=x>é</b>"
    timeline = timeline_for(shutil.copy(video, tmp_path / name), tmp_path / "a.json", (20,))
    edit(timeline, lambda found: [found[part][0].update(name=markup) for part in ("shots", "sequences")])
    page = review(timeline)
    assert (page.find("h1").text_content(), page.tab.title()) == (name, f"{name} · Review")
    expect(page.find(".shot b").first).to_have_text(markup)
    expect(page.find(".name")).to_have_value(markup)
    expect(page.find("#x, [src=x]")).to_have_count(0)
    page.expect_on_screen(0)
    cuts = page.exported()
    assert (cuts.clips[0].name, cuts.sequences[0].name, cuts.sources[0].path) == (
        markup,
        markup,
        str(tmp_path / name),
    )


def test_the_page_plays_when_moved_with_its_video_and_shows_pictures_without(review, video, tmp_path):
    (tmp_path / "old").mkdir()
    page = review(timeline_for(shutil.copy(video, tmp_path / "old"), tmp_path / "old" / "a.json", (20,)))
    moved = (tmp_path / "old").rename(tmp_path / "new")
    page.tab.goto((moved / "review.html").as_uri())
    page.wait_for_video()
    page.tab.goto((moved / "review.html").rename(tmp_path / "alone.html").as_uri())
    expect(page.find("#no-video")).to_be_visible()
    assert page.numbers_pictured(page.cards.nth(1)) == [85]


def test_an_offline_source_is_named_and_nothing_is_written(run, timeline, tmp_path):
    edit(timeline, lambda document: document["media"][0].update(path="gone.mp4"))
    result = run("export", timeline, "-o", tmp_path / "a.edl", "-o", tmp_path / "a.html")
    assert (result.exit_code, "gone.mp4: the source is offline" in result.output) == (1, True)
    assert list(tmp_path.iterdir()) == [timeline]


def test_an_edit_of_two_sources_out_of_order(review, timeline, tmp_path):
    other = numbered_video(tmp_path / "b.mp4", range(150), Fraction(25), shown=range(1000, 1150), pitches=())

    def recut(document):
        document["media"].append(document["media"][0] | {"path": str(other)})
        ranges = [(0, 100, 120), (1, 10, 30), (0, 0, 20)]
        document["shots"] = [{"media": m, "start": a, "end": b, "sequence": 0} for m, a, b in ranges]

    edit(timeline, recut)
    page = review(timeline)
    assert [page.numbers_pictured(card) for card in page.cards.all()] == [[110], [1020], [10]]
    page.press("ArrowRight", "s", ".", "c")
    page.expect_on_screen(1011)
    cuts = page.exported()
    assert spans(cuts) == [(100, 120), (10, 11), (11, 30), (0, 20)]
    assert list(sequence_starts(cuts)) == [0, 20]


def test_a_cut_list_with_no_distances_can_still_be_corrected(review, timeline):
    edit(timeline, lambda document: document.update(sequence_threshold=None, sequences=[]))
    page = review(timeline)
    expect(page.find("#threshold")).to_be_disabled()
    page.press("End", "s")
    assert list(sequence_starts(page.exported())) == [0, 120]


def test_damage_is_marked_and_saved(review, timeline):
    edit(timeline, lambda document: document.update(damage=[{"start": 45, "end": 50, "reason": "torn"}]))
    page = review(timeline)
    expect(page.find(".shot.damaged b")).to_have_text("Shot 003")
    assert page.exported().damage == load_cut_list(timeline).damage


@pytest.mark.parametrize(("width", "height"), [(360, 740), (800, 400), (830, 600), (2560, 1440)])
def test_the_last_shot_can_be_corrected_in_any_window(page, width, height):
    page.tab.set_viewport_size({"width": width, "height": height})
    page.cards.last.click()
    if height >= 600:
        expect(page.find("#actions")).to_be_in_viewport(ratio=1)
    page.click("Remove cut")
    assert page.sizes() == [3, 2]
    assert page.tab.evaluate("document.documentElement.scrollWidth") <= width


def test_pictures_shrink_to_their_share_of_the_page(run, tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "_BYTES_FOR_PICTURES", 20_000)
    video = encode(tmp_path / "a.mp4", shots(*[1] * 10, size=(640, 360)), preset="ultrafast")
    page = timeline_for(video, tmp_path / "a.html", range(1, 10)).read_text()
    data = json.loads(page.split('type="application/json">')[1].split("</script>")[0])
    sizes = [len(picture) * 3 // 4 for picture in data["sources"][0]["pictures"].values()]
    assert (len(sizes), 10_000 < sum(sizes) <= 20_000) == (10, True)
