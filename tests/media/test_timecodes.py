"""The start timecode, from each place where cameras put it."""

import opentimelineio as otio
import pytest

import otio_shots
from tests.media.kinds import CUTS, DNXHR, H264, MPEG2, NTSC, PCM, in_place, read, retimed, save

TEN = 10 * 3600 * 25
PLACES = {
    "track.mov": ("-c copy -timecode 10:00:00:07", TEN + 7, False),
    "track.mp4": ("-c copy -timecode 10:00:00:07", TEN + 7, False),
    "drop_frame.mov": (f"{H264} {retimed(NTSC)} -timecode '01:00:00;00'", 107892, True),
    "non_drop.mov": (f"{H264} {retimed(NTSC)} -timecode 01:00:00:00", 108000, False),
    "59.94.mov": (f"{H264} {retimed(2 * NTSC)} -timecode '01:00:00;01'", 215785, True),
    "package.mxf": (f"{DNXHR} {PCM} -timecode 10:00:00:07", TEN + 7, False),
    "container_tag.mkv": ("-c copy -metadata timecode=10:00:00:07", TEN + 7, False),
    "stream_tag.mkv": ("-c copy -metadata:s:v timecode=10:00:00:07", TEN + 7, False),
    "tag.avi": ("-an -c:v mjpeg -metadata timecode=10:00:00:07", TEN + 7, False),
    "gop_header.ts": (f"{MPEG2} -timecode 10:00:00:07", TEN + 7, False),
    "gop_header.mpg": (f"{MPEG2} -timecode 10:00:00:07", TEN + 7, False),
    "subcode.dv": ("-s 720x576 -an -timecode 10:00:00:07", TEN + 7, False),
    "nonsense.mkv": ("-c copy -metadata timecode=99:00:00:77", 0, False),
}


def start_of(video):
    media = read(video, end="1f").reader.media
    return media.start_timecode, media.drop_frame


def patched(video, mark, offset, data):
    contents = video.read_bytes()
    place = contents.rindex(mark) + offset
    video.write_bytes(contents[:place] + data + contents[place + len(data) :])
    return video


@pytest.mark.parametrize("name", PLACES)
def test_each_place(film, tmp_path, name):
    recipe, *start = PLACES[name]
    assert start_of(save(film, tmp_path / name, f"{recipe} -frames:v 10")) == tuple(start)


def test_a_track_that_counts_at_half_the_rate(film, tmp_path):
    video = save(film, tmp_path / "a.mov", f"{H264} {retimed(2 * NTSC)} -timecode '02:00:00;00'")
    # The same count, read at 29.97, is 04:00:00;00.
    patched(video, b"tmcd", 20, (30000).to_bytes(4) + (1001).to_bytes(4) + bytes([30]))
    assert start_of(video) == (4 * 215784, True)


def test_a_drop_frame_flag_at_a_rate_that_has_none(film, tmp_path):
    video = save(film, tmp_path / "a.mov", "-c copy -timecode 10:00:00:07")
    assert start_of(patched(video, b"tmcd", 16, (1).to_bytes(4))) == (TEN + 7, False)


def test_sonys_metadata_track(film, tmp_path):
    video = save(film, tmp_path / "a.mov", "-an -c copy -timecode 00:00:00:00")
    data = video.read_bytes().replace(b"tmcd", b"rtmd")
    # A real sample is longer, so this one lies at the end of the file.
    video.write_bytes(data + (25).to_bytes(4) + b"free" + bytes([10, 0, 0, 0, 7]).rjust(17, b"\0"))
    patched(video, b"stco", 12, (len(data) + 7).to_bytes(4))
    media = read(video, end="1f").reader.media
    assert (media.start_timecode, media.timecode_source) == (TEN + 7, "rtmd track")


def test_a_capture_that_begins_in_an_open_gop(film, tmp_path):
    data = save(film, tmp_path / "whole.ts", f"{MPEG2} -timecode 10:00:00:00").read_bytes()
    (tmp_path / "a.ts").write_bytes(data[len(data) // 188 // 4 * 188 :])
    reader, _, shown = read(tmp_path / "a.ts")
    assert reader.media.start_timecode == TEN + shown[0] > TEN


def test_a_timecode_that_passes_midnight(run, film, tmp_path):
    video = save(film, tmp_path / "a.mov", "-c copy -timecode 23:59:58:00")
    assert run("detect", video).exit_code == 0
    clips = otio.adapters.read_from_file(f"{video}.otio").video_tracks()[0]
    first = 24 * 3600 * 25 - 50
    assert [clip.source_range.start_time.value for clip in clips] == [first + cut for cut in (0, *CUTS)]
    assert read(video, start="23:59:59:23", end="00:00:00:02").shown == in_place(range(48, 52))
    with pytest.raises(otio_shots.InputError, match="before the first frame"):
        otio_shots.detect(video, start="23:59:57:00")
