"""Numbered image sequences."""

import shutil
from fractions import Fraction
from itertools import pairwise

import opentimelineio as otio
import pytest

import otio_shots
from otio_shots.values import Damage, Numbering
from tests.media.kinds import CUTS, FRAMES, cuts_of, in_place, read, save

RECIPES = {
    "png": "-compression_level 1",
    "tif": "-pix_fmt rgb48le",
    "dpx": "-pix_fmt gbrp10le",
    "exr": "-vf zscale=tin=bt709:t=linear:min=170m:pin=709:p=709,format=gbrpf32le -format half",
    "jpg": "-q:v 3",
}


def images_of(film, folder, suffix):
    save(film, folder / f"a.%04d.{suffix}", f"{RECIPES[suffix]} -start_number 1001")
    return folder / f"a.1001.{suffix}"


@pytest.fixture(scope="module")
def original(film, tmp_path_factory):
    return images_of(film, tmp_path_factory.mktemp("images"), "png")


@pytest.fixture
def first(original, tmp_path):
    return shutil.copytree(original.parent, tmp_path / "plate %d") / original.name


def image(first, frame):
    return first.with_name(f"a.{1001 + frame}.png")


@pytest.mark.parametrize("suffix", RECIPES)
def test_each_format_becomes_clips_of_an_image_sequence_reference(run, film, tmp_path, suffix):
    first = images_of(film, tmp_path, suffix)
    assert read(first, rate=24).shown == in_place(range(FRAMES))
    assert run("detect", first, "--rate", "23.976").exit_code == 0
    clips = otio.adapters.read_from_file(f"{first}.otio").video_tracks()[0]
    reference = clips[0].media_reference
    assert (reference.rate, reference.number_of_images_in_sequence()) == (24000 / 1001, FRAMES)
    assert [reference.frame_for_time(clip.source_range.start_time) - 1001 for clip in clips] == [0, *CUTS]
    assert reference.target_url_for_image_number(0) == str(first)


@pytest.mark.parametrize("name", ["a.1050.png", "a.####.png", "a.%04d.png"])
def test_any_image_or_a_pattern_names_the_whole(original, name):
    media = read(original.with_name(name), rate="24000/1001", end="1f").reader.media
    assert (media.path, media.frames, media.rate) == (str(original), FRAMES, Fraction(24000, 1001))


def test_a_range(original):
    assert read(original, rate=25, start="60f", end="70f").shown == in_place(range(60, 70))


def test_the_adapter_reads_one_by_name(original):
    timeline = otio.adapters.read_from_file(str(original), "otio_shots", rate=25)
    assert [clip.source_range.start_time.value for clip in timeline.find_clips()] == [0, *CUTS]


@pytest.mark.parametrize("options", [[], ["--codec", "h264"]])
def test_split_and_the_review_page_read_the_images(run, first, tmp_path, options):
    assert run("detect", first, "--rate", 25, "--format", "otio,html").exit_code == 0
    assert run("split", f"{first}.otio", "--output-dir", tmp_path / "clips", *options).exit_code == 0
    clips = [list(read(clip).shown.values()) for clip in sorted((tmp_path / "clips").iterdir())]
    assert clips == [list(range(*span)) for span in pairwise([0, *CUTS, FRAMES])]


def test_without_a_rate_it_asks_for_one(run, original):
    result = run("detect", original)
    assert result.exit_code == 1
    assert "--rate" in result.stderr


def test_missing_numbers_are_named_and_move_no_cut(run, first):
    for frame in (10, 50, 51, 52):
        image(first, frame).unlink()
    result = run("detect", first, "--rate", 25)
    assert result.exit_code == 3
    assert "a.1011.png is missing" in result.stderr
    assert "a.1051.png to a.1053.png are missing" in result.stderr
    assert cuts_of(otio_shots.detect(first, rate=25)) == CUTS


@pytest.mark.parametrize("frame", [0, 20, FRAMES - 1])
@pytest.mark.parametrize("kept", [0, 500], ids=["empty", "cut short"])
def test_an_image_that_cannot_be_read_is_named(first, frame, kept):
    image(first, frame).write_bytes(image(first, frame).read_bytes()[:kept])
    reader, _, shown = read(first, rate=25)
    assert reader.damage == [Damage(frame, frame + 1, f"{image(first, frame).name} cannot be read")]
    assert (shown, reader.media.frames) == (in_place(set(range(FRAMES)) - {frame}), FRAMES)


def test_images_on_twos_are_each_held(first):
    for frame in range(1, FRAMES, 2):
        image(first, frame).unlink()
    reader, _, shown = read(first, rate=25)
    assert (reader.media.images.step, reader.media.frames, reader.damage) == (2, FRAMES, [])
    assert shown == in_place(range(0, FRAMES, 2))


def test_numbers_without_padding_count_on_and_other_sequences_stay_apart(first):
    for frame in range(12):
        image(first, frame).rename(first.with_name(f"v2_{frame + 1}.png"))
    reader, _, shown = read(first.with_name("v2_10.png"), rate=25)
    assert (reader.media.images, shown) == (Numbering("v2_", ".png", 1, 1), in_place(range(12)))


def test_a_dpx_header_gives_the_timecode(film, tmp_path):
    header = bytearray(save(film, tmp_path / "a.1.dpx", "-frames:v 1").read_bytes())
    # FFmpeg writes no television header, so the pixels move back to make room for one.
    pixels = header[1664:]
    header[4:8] = (2048).to_bytes(4, "little")
    television = bytes([0x07, 0, 0, 0x10]).ljust(128, b"\0")
    (tmp_path / "a.1.dpx").write_bytes(header[:1664] + bytes(256) + television + pixels)
    assert read(tmp_path / "a.1.dpx", rate=25).reader.media.start_timecode == 10 * 3600 * 25 + 7


def test_numbers_that_are_dates_are_refused_at_once(first):
    image(first, 0).rename(first.with_name("a.20240101120000.png"))
    with pytest.raises(otio_shots.InputError, match="the limit is 200"):
        otio_shots.detect(image(first, 1), rate=25)
