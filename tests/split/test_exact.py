"""Each clip has exactly its own frames and its own sound."""

from fractions import Fraction
from itertools import accumulate, pairwise
from random import Random

import av
import pytest

from tests.numbered import heard_in, numbered_video, numbers_in, timeline_for, times_in
from tests.videos import ffmpeg

FILM, NTSC = Fraction(24000, 1001), Fraction(30000, 1001)
# All but the last lie in the first GOP, and one shot is a single frame.
CUTS = (7, 19, 20, 33, 71)
LONG_GOP = {"g": "60", "sc_threshold": "0", "bf": "3"}
STEADY = list(range(90))
# Held pictures, also just before cuts and at the end of a GOP.
VARIABLE = [*range(4), *range(7, 21), 23, 26, 30, *range(33, 50), *range(50, 70, 3), *range(71, 90)]


@pytest.fixture
def split(run, tmp_path):
    def split(video, boundaries, *options, **facts):
        timeline = timeline_for(video, tmp_path / "cuts.json", boundaries, **facts)
        result = run("split", timeline, "--output-dir", tmp_path / "out", *options)
        assert result.exit_code == 0, result.output
        return sorted((tmp_path / "out").iterdir())

    return split


def assert_exact(clips, ranges, frames, rate, *, pitches=(1000,), beep_within=0.002):
    assert len(clips) == len(ranges)
    for clip, (start, end) in zip(clips, ranges, strict=True):
        assert numbers_in(clip) == [round(time) for time in frames if start <= time < end]
        with av.open(str(clip)) as container:
            picture = container.streams.video[0]
            assert (picture.start_time, len(container.streams.audio)) == (0, len(pitches))
            assert float(picture.duration * picture.time_base * rate) == pytest.approx(end - start, abs=0.01)
        for stream, pitch in enumerate(pitches):
            heard = heard_in(clip, stream)
            assert heard.beeps == [pytest.approx(0, abs=beep_within)]
            assert heard.pitch == pytest.approx(pitch, rel=0.05)
            assert heard.end == pytest.approx(float((end - start) / rate), abs=0.002)


@pytest.mark.parametrize("codec", ["h264", "prores"])
@pytest.mark.parametrize(
    ("rate", "frames"),
    [(FILM, STEADY), (NTSC, STEADY), (NTSC, VARIABLE)],
    ids=["23.976", "29.97", "variable"],
)
def test_clips_start_and_end_on_their_frames_with_their_beep(split, tmp_path, rate, frames, codec):
    video = numbered_video(tmp_path / "a.mp4", frames, rate, CUTS, pitches=(1000, 2500), **LONG_GOP)
    clips = split(video, CUTS, "--codec", codec)
    assert_exact(clips, list(pairwise((0, *CUTS, 90))), frames, rate, pitches=(1000, 2500))


@pytest.mark.parametrize("codec", [{"codec": "libx264"}, {"codec": "prores", "pixels": "yuv422p10le"}])
def test_pictures_that_share_a_number_go_to_their_own_shot_and_keep_their_time(split, tmp_path, codec):
    # 59.3 shares number 59 and is of the old shot; 79.3 shares 79 and opens the new one.
    times = sorted([*range(100), 59.3, 79.3])
    shown = [0 if time < 60 else 4095 if time < 79.2 else 63 for time in times]
    video = numbered_video(tmp_path / "a.mov", times, NTSC, (60, 79.3), shown=shown, **codec)
    clips = split(video, (60, 80), rate=NTSC, frames=100)
    assert [numbers_in(clip) for clip in clips] == [[0] * 61, [4095] * 20, [63] * 21]
    assert [float(time * NTSC) for time in times_in(clips[2])[:3]] == pytest.approx([0, 0.7, 1.7], abs=0.01)
    assert [heard_in(clip).beeps for clip in clips] == [[pytest.approx(0, abs=0.002)]] * 3


@pytest.mark.parametrize("seed", range(4))
def test_clips_of_any_uneven_timing_have_their_own_length(split, tmp_path, seed):
    random = Random(seed)
    frames = list(accumulate(random.choices((1, 2, 9), (4, 1, 1), k=70), initial=0))
    cuts = sorted(random.sample(frames[1:], 9))
    video = numbered_video(tmp_path / "a.mp4", frames, NTSC, cuts, bf="0")
    clips = split(video, cuts, rate=NTSC, frames=frames[-1] + 1)
    assert_exact(clips, list(pairwise((0, *cuts, frames[-1] + 1))), frames, NTSC)


def test_a_picture_held_across_a_cut_is_in_both_clips(split, tmp_path):
    video = numbered_video(tmp_path / "a.mov", VARIABLE, NTSC, codec="prores", pixels="yuv422p10le")
    assert [numbers_in(clip) for clip in split(video, (5, 9))[:2]] == [[0, 1, 2, 3], [3, 7, 8]]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("b.mkv", "-c:v copy -c:a flac"),
        ("b.ts", "-c:v copy -c:a mp2"),
        ("b.mov", "-c:v copy -c:a pcm_s16le -output_ts_offset 3"),
        ("b.mxf", "-c:v mpeg2video -q:v 2 -g 12 -bf 2 -c:a pcm_s24le"),
        ("b.avi", "-c:v mpeg4 -q:v 2 -bf 2 -c:a pcm_s16le"),
        ("b.avi", "-c:v libx264 -preset superfast -c:a pcm_s16le"),
    ],
)
def test_other_containers_with_a_long_stretch_left_out(split, tmp_path, name, arguments):
    frames, cuts = range(420), (7, 19, 389, 401)
    video = numbered_video(tmp_path / "a.mp4", frames, FILM, cuts, **LONG_GOP, preset="ultrafast")
    other = ffmpeg("-i", video, *arguments.split(), tmp_path / name)
    clips = split(other, cuts, "--skip-black", black={19}, frames=420)
    # MP2 has no way to declare its encoder's delay.
    within = 0.015 if name == "b.ts" else 0.003
    assert_exact(clips, [(0, 7), (7, 19), (389, 401), (401, 420)], frames, FILM, beep_within=within)


@pytest.mark.parametrize("offset", [0, 600], ids=["back", "forward"])
def test_sound_stays_in_step_after_a_reset_of_the_clock(split, tmp_path, offset):
    video = numbered_video(tmp_path / "a.mp4", range(50), Fraction(25), (20, 35), **LONG_GOP)
    parts = [
        ffmpeg("-i", video, "-c", "copy", "-output_ts_offset", start, tmp_path / f"{number}.ts")
        for number, start in enumerate((0, offset))
    ]
    joined = tmp_path / "joined.ts"
    joined.write_bytes(b"".join(part.read_bytes() for part in parts))
    clips = split(joined, (20, 35, 50, 70, 85))
    assert_exact(clips[4:], [(20, 35), (35, 50)], range(50), Fraction(25))


def test_sound_that_starts_late_and_ends_early_is_padded(split, tmp_path):
    video = numbered_video(tmp_path / "a.mp4", range(75), Fraction(25), **LONG_GOP)
    late = ("-itsoffset", 1.2, "-t", 0.5, "-i", video, "-map", "0:v", "-map", "1:a", "-c:a", "pcm_s16le")
    clips = split(ffmpeg("-i", video, *late, "-c:v", "copy", tmp_path / "late.mkv"), (25, 50))
    assert [heard_in(clip).beeps for clip in clips] == [[], [pytest.approx(0.2, abs=0.002)], []]
    assert [heard_in(clip).end for clip in clips] == pytest.approx([1, 1, 1], abs=0.002)


def packets_of(*videos):
    packets = []
    for video in videos:
        with av.open(str(video)) as container:
            packets += [bytes(packet) for packet in container.demux(video=0) if packet.size]
    return packets


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("b.mov", "-c:v prores"),
        ("b.avi", "-c:v mjpeg -q:v 2"),
        ("b.mxf", "-c:v dnxhd -profile:v dnxhr_lb -s 384x192 -pix_fmt yuv422p"),
        ("c.mov", "-c:v libx264 -g 1"),
    ],
)
def test_intra_only_sources_are_copied(split, tmp_path, name, arguments):
    video = numbered_video(tmp_path / "a.mp4", STEADY, NTSC, CUTS)
    intra = ffmpeg("-i", video, *arguments.split(), "-c:a", "pcm_s16le", tmp_path / name)
    clips = split(intra, CUTS)
    assert packets_of(*clips) == packets_of(intra)
    assert_exact(clips, list(pairwise((0, *CUTS, 90))), STEADY, NTSC)
