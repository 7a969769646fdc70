"""Timestamps that are hidden, missing, repeated or out of step. Those that merely vary are in `kinds`."""

from fractions import Fraction

import pytest

import otio_shots
from tests.media.kinds import (
    CUTS,
    FRAMES,
    GOP,
    H264,
    MPEG2,
    cuts_of,
    in_place,
    joined,
    read,
    restamped,
    save,
)
from tests.videos import ffmpeg


def test_frames_that_an_edit_list_hides_are_not_counted(film, tmp_path):
    video = ffmpeg("-ss", 14 / 25, "-i", film, "-c", "copy", tmp_path / "a.mp4")
    reader, _, shown = read(video)
    assert (shown, reader.damage) == ({frame - 14: frame for frame in range(14, FRAMES)}, [])
    assert cuts_of(otio_shots.detect(video)) == [cut - 14 for cut in CUTS]


def test_a_capture_that_begins_between_keyframes_begins_at_the_next(saved, tmp_path):
    data = saved("h264.ts").read_bytes()
    (tmp_path / "a.ts").write_bytes(data[len(data) // 188 // 5 * 188 :])
    reader, _, shown = read(tmp_path / "a.ts")
    assert shown[0] in range(GOP, CUTS[0], GOP)
    assert (shown, reader.damage) == (dict(enumerate(range(shown[0], FRAMES))), [])


def test_a_frame_with_no_timestamp_follows_the_last(saved, tmp_path):
    data, starts = bytearray(saved("mpeg2.ts").read_bytes()), b"\0\0\1\xe0"
    headers = [place for place in range(len(data)) if data.startswith(starts, place)]
    assert len(headers) == FRAMES
    for place in headers[20:60]:
        data[place + 7] = 0
        data[place + 9 : place + 9 + data[place + 8]] = b"\xff" * data[place + 8]
    (tmp_path / "a.ts").write_bytes(data)
    reader, _, shown = read(tmp_path / "a.ts")
    assert (shown, reader.damage) == (in_place(range(FRAMES)), [])


def test_frames_that_share_a_timestamp_count_once(film, tmp_path):
    video = restamped(film, tmp_path / "a.mkv", lambda frame: frame - (frame % 10 == 5))
    reader, _, shown = read(video)
    assert (shown, reader.damage) == (in_place(frame for frame in range(FRAMES) if frame % 10 != 5), [])
    assert cuts_of(otio_shots.detect(video)) == CUTS


def test_a_pause_in_a_screen_recording_keeps_its_length(film, tmp_path):
    video = restamped(film, tmp_path / "a.mkv", lambda frame: frame + 1500 * (frame >= 50))
    detection = otio_shots.detect(video)
    assert cuts_of(detection) == [CUTS[0], CUTS[1] + 1500]
    assert (detection.media.frames, detection.damage) == (FRAMES + 1500, ())


@pytest.mark.parametrize("codec", [H264, MPEG2], ids=["h264", "mpeg2"])
@pytest.mark.parametrize("seconds", [0, 90, 4000], ids=["to zero", "back", "forward"])
def test_where_a_broadcast_clock_jumps_the_count_goes_on(film, tmp_path, codec, seconds):
    first = f"-an {codec} -frames:v 50 -output_ts_offset 100"
    second = f"-an {codec} -vf trim=start_frame=50,setpts=PTS-STARTPTS -output_ts_offset {seconds}"
    video = joined(film, tmp_path / "a.ts", first, second)
    reader, _, shown = read(video)
    assert (shown, reader.media.frames, reader.damage) == (in_place(range(FRAMES)), FRAMES, [])
    assert read(video, start="65f", end="70f").shown == in_place(range(65, 70))
    assert cuts_of(otio_shots.detect(video)) == CUTS


def test_a_field_rate_is_not_taken_for_the_frame_rate(film, tmp_path):
    fields = f"-an {H264} -flags +ildct+ilme -top 1"
    video = save(film, tmp_path / "a.mkv", fields)
    frame, field = (b"\x23\xe3\x83\x84" + (10**9 // rate).to_bytes(4) for rate in (25, 50))
    assert frame in video.read_bytes()
    video.write_bytes(video.read_bytes().replace(frame, field))
    reader, _, shown = read(video)
    assert (reader.media.rate, shown) == (25, in_place(range(FRAMES)))


def test_a_phones_uneven_clock_gets_the_standard_rate(film, tmp_path):
    video = restamped(film, tmp_path / "a.mp4", lambda frame: frame + Fraction(frame * 7 % 11, 50))
    reader, _, shown = read(video)
    assert (reader.media.rate, shown) == (25, in_place(range(FRAMES)))
