"""Pictures that are not one plain stream of upright, whole frames."""

from fractions import Fraction

import pytest

import otio_shots
from tests.media.kinds import (
    BELOW_THE_NUMBER,
    CUTS,
    FRAMES,
    H264,
    MPEG2,
    cuts_of,
    in_place,
    joined,
    read,
    save,
)
from tests.videos import HEIGHT, WIDTH, ffmpeg


def test_telecined_film_has_a_cut_within_a_frame_of_each_and_no_others(film, tmp_path):
    pulldown = "-an -vf settb=1001/24000,setpts=N,fps=24000/1001,telecine -flags +ildct+ilme -top 1"
    detection = otio_shots.detect(
        save(film, tmp_path / "a.mpg", f"{MPEG2} {pulldown}"), crop=BELOW_THE_NUMBER
    )
    assert (detection.media.rate, detection.damage) == (Fraction(30000, 1001), ())
    assert cuts_of(detection) == pytest.approx([cut * 5 / 4 for cut in CUTS], abs=1)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_rotated_picture_keeps_its_stored_size_and_says_how_to_turn_it(film, tmp_path, degrees):
    video = save(film, tmp_path / "a.mov", "-an -c copy")
    cosine, sine = {90: (0, 1), 180: (-1, 0), 270: (0, -1)}[degrees]
    matrix = b"".join((n << 16).to_bytes(4, signed=True) for n in (cosine, sine, 0, -sine, cosine))
    data = video.read_bytes()
    place = data.rindex(b"tkhd") + 44
    video.write_bytes(data[:place] + matrix + data[place + len(matrix) :])
    detection = otio_shots.detect(video)
    media = detection.media
    assert (media.width, media.height, media.rotation, cuts_of(detection)) == (WIDTH, HEIGHT, degrees, CUTS)


def test_an_anamorphic_picture_keeps_its_pixel_aspect(saved):
    media = read(saved("anamorphic.mp4")).reader.media
    assert (media.width, media.height, media.pixel_aspect) == (192, 144, Fraction(4, 3))


@pytest.mark.parametrize("codec", [H264, MPEG2], ids=["h264", "mpeg2"])
def test_a_change_of_size_is_neither_a_cut_nor_damage(film, tmp_path, codec):
    later = "-vf trim=start_frame=50 -vsync passthrough -s 512x288"
    both = f"-an {codec} -bf 0 -output_ts_offset 10"
    video = joined(film, tmp_path / "a.ts", f"{both} -frames:v 50", f"{both} {later}")
    reader, _, shown = read(video)
    # FFmpeg's MPEG-2 decoder drops the frame that it holds when the size changes.
    assert shown in (in_place(range(FRAMES)), in_place(set(range(FRAMES)) - {49}))
    assert (reader.media.width, reader.damage) == (WIDTH, [])
    assert cuts_of(otio_shots.detect(video)) == CUTS


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_cover_art_is_passed_over_though_it_is_first_and_larger(film, tmp_path, suffix):
    cover = save(film, tmp_path / "cover.jpg", "-frames:v 1 -s 640x640")
    both = ("-map", "0", "-map", "1", "-c", "copy", "-disposition:0", "attached_pic")
    video = ffmpeg("-i", cover, "-i", film, *both, tmp_path / f"a.{suffix}")
    assert read(video).shown == in_place(range(FRAMES))


def test_cover_art_alone_is_no_video(film, tmp_path):
    song = save(film, tmp_path / "a.m4a", "-vf trim=end_frame=1 -c:v mjpeg -disposition:v attached_pic")
    with pytest.raises(otio_shots.InputError, match="only audio"):
        otio_shots.detect(song)


@pytest.mark.parametrize(
    ("suffix", "flags", "width"),
    [("ts", "", WIDTH), ("mkv", "-disposition:0 default -disposition:1 0", WIDTH // 2)],
)
def test_of_several_streams_the_default_or_else_the_largest_is_read(film, tmp_path, suffix, flags, width):
    recipe = f"-map 0:v -map 0:v {H264} -filter:v:0 scale=iw/2:-1 {flags}"
    reader, _, shown = read(save(film, tmp_path / f"a.{suffix}", recipe))
    assert (reader.media.width, shown) == (width, in_place(range(FRAMES)))


def test_a_broadcast_programme_has_only_its_own_sound(film, tmp_path):
    streams = f"-map 0:v -map 0:a -map 0:v -map 0:a {H264} -filter:v:0 scale=iw/2:-1 -ac:a:1 2"
    video = save(film, tmp_path / "a.ts", f"{streams} -program st=0:st=1 -program st=2:st=3")
    assert [(stream.index, stream.channels) for stream in read(video).reader.media.audio] == [(3, 2)]
