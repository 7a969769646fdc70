"""A truncated or corrupt file never passes as whole, and its sound frames keep their numbers."""

from random import Random

import av
import opentimelineio as otio
import pytest

import otio_shots
from tests.media.damage import try_damaged
from tests.media.kinds import CONTAINERS, CUTS, FRAMES, GOP, H264, HEVC, cuts_of, in_place, read, save

# The frame at whose place in the file the damage lies, well inside the second shot.
STRUCK = 46
# FFmpeg cannot find its way back into these after a hole.
CHAINED = ("fragmented.mp4", "animation.gif")
# With neither timestamps nor sized units, this has nothing to show a loss by.
BARE = "bare.h264"


def place_of(video, frame):
    """Return a byte in the middle of the packet with that place in the file."""
    with av.open(str(video)) as container:
        packets = [packet for packet in container.demux(video=0) if packet.size and packet.pos is not None]
    packet = packets[frame * len(packets) // FRAMES]
    return packet.pos + packet.size // 2


def damaged(video, folder, change):
    (folder / video.name).write_bytes(change(video.read_bytes(), place_of(video, STRUCK)))
    return folder / video.name


def cut_off(data, place):
    return data[:place]


def unfilled(data, place):
    """As a download leaves a file whose room was set aside."""
    return data[:place].ljust(len(data), b"\0")


def zeroed(data, place):
    length = len(data) // 25
    return data[:place] + bytes(length) + data[place + length :]


def scrambled(data, place):
    length = len(data) // 25
    return data[:place] + Random(0).randbytes(length) + data[place + length :]


def assert_accounted_for(reading):
    """Each frame is either shown in its place or listed as damaged."""
    reader, _, shown = reading
    lost = {frame for damage in reader.damage for frame in range(damage.start, damage.end)}
    assert lost
    assert shown == in_place(set(range(reader.end)) - lost)


@pytest.mark.parametrize("change", [cut_off, unfilled])
@pytest.mark.parametrize("kind", [kind for kind in CONTAINERS if kind.name != "index_last.mov"], ids=str)
def test_a_file_that_stops_halfway(saved, tmp_path, kind, change):
    video = damaged(saved(kind.name), tmp_path, change)
    assert_accounted_for(reading := read(video))
    assert set(range(CUTS[0] + 2)) <= set(reading.shown)
    assert cuts_of(otio_shots.detect(video)) == CUTS[:1]


def test_a_bare_stream_that_stops_halfway_is_reported_every_time(saved, tmp_path):
    video = damaged(saved(BARE), tmp_path, unfilled)
    assert all(read(video).reader.damage for _ in range(30))


def test_a_file_that_stops_before_its_index_is_refused(saved, tmp_path):
    with pytest.raises(otio_shots.InputError, match="its index is missing"):
        otio_shots.detect(damaged(saved("index_last.mov"), tmp_path, cut_off))


@pytest.mark.parametrize("change", [zeroed, scrambled])
@pytest.mark.parametrize("kind", [kind for kind in CONTAINERS if kind.name not in (*CHAINED, BARE)], ids=str)
def test_a_hole_is_marked_and_neither_makes_nor_moves_a_cut(saved, tmp_path, kind, change):
    video = damaged(saved(kind.name), tmp_path, change)
    assert_accounted_for(read(video))
    detection = otio_shots.detect(video)
    assert CUTS[0] < detection.damage[0].start < (end := detection.damage[-1].end) <= STRUCK + 3 * GOP
    assert (cuts_of(detection), detection.shots[-1].end) == ([CUTS[0], max(CUTS[1], end)], FRAMES)


@pytest.mark.parametrize("codec", [H264, HEVC], ids=["h264", "hevc"])
@pytest.mark.parametrize("change", [cut_off, scrambled])
def test_damage_in_video_so_large_that_frames_are_skipped(film, tmp_path, codec, change):
    large = save(film, tmp_path / "a.mp4", f"{codec} -an -s 1280x720 -movflags +faststart")
    video = damaged(large, tmp_path, change)
    skipping, whole = (otio_shots.detect(video, every_frame=every) for every in (False, True))
    assert skipping.damage
    assert cuts_of(skipping) == cuts_of(whole)


@pytest.mark.parametrize("name", CHAINED)
def test_a_hole_past_which_nothing_can_be_read(saved, tmp_path, name):
    assert_accounted_for(reading := read(damaged(saved(name), tmp_path, scrambled)))
    assert set(range(CUTS[0] + 2)) <= set(reading.shown)


@pytest.mark.parametrize("name", ["h264.ts", "mpeg2.ts", "hevc.ts"])
def test_packets_that_a_broadcast_lost(saved, tmp_path, name):
    video = damaged(
        saved(name), tmp_path, lambda data, at: data[: at - at % 188] + data[at - at % 188 + 3760 :]
    )
    assert_accounted_for(read(video))
    assert cuts_of(otio_shots.detect(video)) == CUTS


@pytest.mark.parametrize("name", ["h264.mp4", "h264.mkv", "prores.mov", "mjpeg.avi"])
def test_a_lost_first_frame_is_still_frame_0(saved, tmp_path, name):
    data, place = saved(name).read_bytes(), place_of(saved(name), 0)
    (tmp_path / name).write_bytes(scrambled(data, place))
    assert_accounted_for(reading := read(tmp_path / name))
    assert (reading.reader.damage[0].start, reading.reader.end) == (0, FRAMES)


@pytest.mark.parametrize("name", ["h264.mp4", "h264.mkv", "h264.avi", "dnxhr.mxf", "animation.gif"])
def test_data_after_a_proper_end_is_no_damage(saved, tmp_path, name):
    (tmp_path / name).write_bytes(saved(name).read_bytes() + Random(0).randbytes(3000))
    reader, _, shown = read(tmp_path / name)
    assert (shown, reader.damage) == (in_place(range(FRAMES)), [])


def test_a_sample_rate_that_no_sound_has_still_gives_a_timeline_that_reads_back(run, saved, tmp_path):
    data = saved("h264.avi").read_bytes()
    place = data.index(b"strf", data.index(b"auds")) + 12
    (tmp_path / "a.avi").write_bytes(data[:place] + b"\x55" * 4 + data[place + 4 :])
    assert run("detect", tmp_path / "a.avi").exit_code == 0
    assert run("export", tmp_path / "a.avi.otio", "-o", tmp_path / "a.xml").exit_code == 0


def test_damage_outside_the_range_is_not_reported(saved, tmp_path):
    video = damaged(saved("h264.mp4"), tmp_path, zeroed)
    assert otio_shots.detect(video, end="30f").damage == otio_shots.detect(video, start="70f").damage == ()


def test_the_command_python_and_the_adapter_report_the_same_damage(run, saved, tmp_path):
    video = damaged(saved("h264.mkv"), tmp_path, zeroed)
    (damage,) = otio_shots.detect(video).damage
    result = run("detect", video)
    assert result.exit_code == 3
    assert f"{video}: damaged at frames {damage.start}-{damage.end - 1}" in result.stderr
    with pytest.warns(UserWarning, match=f"damaged from frame {damage.start}"):
        adapted = otio.adapters.read_from_file(str(video))
    for timeline in (adapted, otio.adapters.read_from_file(f"{video}.otio")):
        (span,) = (marker.marked_range for clip in timeline.video_tracks()[0] for marker in clip.markers)
        assert (span.start_time.value, span.end_time_exclusive().value) == (damage.start, damage.end)


def test_seeded_damage_ends_in_a_timeline_or_a_refusal(saved, tmp_path):
    files = [saved(kind.name) for kind in CONTAINERS]
    assert {try_damaged(files, seed, tmp_path) for seed in range(60)} >= {"marked", "refused"}
