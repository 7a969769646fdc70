"""Numbered images as the media of a timeline."""

from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import cv2
import opentimelineio as otio
import pytest

from otio_shots.exports.load import load_cut_list
from otio_shots.exports.write import write
from otio_shots.timeline.cutlist import from_detection
from otio_shots.values import Damage, Numbering
from tests.exports.cuts import detection, read_rows, saved, write_rows
from tests.exports.readers import events_in, melt, stock
from tests.numbered import numbered_image, numbers_in

PLATES = Numbering("plate.", ".exr", 1001, 4)


def sequence(images=PLATES, folder="/plates", **facts):
    return detection(path=f"{folder}/{images.name(0)}", images=images, audio=(), **facts)


def images_named(timeline):
    reference = timeline.video_tracks()[0][0].media_reference
    assert isinstance(reference, otio.schema.ImageSequenceReference)
    return [reference.target_url_for_image_number(n) for n in range(reference.number_of_images_in_sequence())]


def test_otio_names_every_image(tmp_path):
    timeline = stock(saved(tmp_path / "a.otio", sequence()))
    assert images_named(timeline) == [f"/plates/plate.{number}.exr" for number in range(1001, 1241)]
    assert timeline.video_tracks()[0][0].media_reference.name == "plate.[1001-1240].exr"


@pytest.mark.parametrize("paths", ["absolute", "relative", "url"])
@pytest.mark.parametrize(
    "images", [PLATES, Numbering("é #%20 ", ".png", 0, 0, 2), Numbering("caf\udce9", ".dpx", 7, 8)]
)
def test_a_sequence_survives_export_through_each_format_that_we_read(run, tmp_path, paths, images):
    source = sequence(images, tmp_path / "my plates")
    saved(tmp_path / "0.otio", source)
    names = ["0.otio", "1.otio", "2.csv", "3.json", "4.otio"]
    for name, following in pairwise(names):
        assert run("export", tmp_path / name, "--paths", paths, "-o", tmp_path / following).exit_code == 0
    assert load_cut_list(tmp_path / "4.otio") == from_detection(source)


@pytest.mark.parametrize(
    ("options", "first"),
    [
        (("--paths", "url"), "file:///plates/a%20b1.png"),
        (("--path-map", "/plates=/mnt/p"), "/mnt/p/a b1.png"),
    ],
)
def test_relinking_moves_every_image(run, tmp_path, options, first):
    timeline = saved(tmp_path / "a.otio", sequence(Numbering("a b", ".png", 1, 0)))
    run("export", timeline, "-o", timeline, *options)
    assert images_named(stock(timeline))[::239] == [first, first.replace("b1", "b240")]


def test_an_edl_names_the_range_as_other_readers_expect(tmp_path):
    assert write(sequence(), tmp_path / "a.edl").warnings == ()
    assert "* FROM CLIP NAME: plate.[1001-1240].exr\n" in (tmp_path / "a.edl").read_text()
    assert images_named(stock(tmp_path / "a.edl", 25))[0] == "/plates/plate.1001.exr"


@pytest.mark.parametrize("suffix", ["xml", "fcpxml", "aaf"])
def test_formats_without_sequences_keep_the_cuts_and_say_what_they_name(tmp_path, suffix):
    (warning,) = write(sequence(), tmp_path / f"a.{suffix}").warnings
    assert "names the first image of plate.[1001-1240].exr" in warning
    assert [event.source for event in events_in(tmp_path / f"a.{suffix}", 25)] == [0, 30, 75, 100, 160, 200]


@pytest.mark.parametrize("step", [1, 2])
def test_melt_renders_a_shuffled_sequence(run, tmp_path, step):
    images, folder = Numbering("50% p.", ".png", 998, 4, step), tmp_path / "100%d"
    folder.mkdir()
    for frame in range(0, 12, step):
        cv2.imwrite(str(folder / images.name(frame)), numbered_image(frame))
    source = sequence(
        images, folder, edges=(0, 5, 12), distances=[1], width=192, height=96, rate=Fraction(24)
    )
    sheet = saved(tmp_path / "a.csv", source)
    assert (
        run("export", write_rows(sheet, read_rows(sheet)[::-1]), "-q", "-o", tmp_path / "a.mlt").stderr == ""
    )
    shown = numbers_in(melt(tmp_path / "a.mlt", tmp_path / "render.mov", display=True))
    assert shown == [frame - frame % step for frame in (*range(5, 12), *range(5))]


def test_mlt_warns_of_what_it_may_not_play(tmp_path):
    kind, gap = write(
        sequence(damage=[Damage(5, 6, "plate.1006.exr is missing")]), tmp_path / "a.mlt"
    ).warnings
    assert "may lack a plugin for plate.[1001-1240].exr" in kind and "missing image" in gap


def test_a_sequence_is_not_relinked_to_other_names_unnoticed(run, tmp_path):
    sheet = saved(tmp_path / "a.csv", sequence())
    write_rows(sheet, [row | {"File": str(Path("/new/other.0001.exr"))} for row in read_rows(sheet)])
    assert (
        "must end in its first image, 'plate.1001.exr'"
        in run("export", sheet, "-o", tmp_path / "a.otio").stderr
    )
