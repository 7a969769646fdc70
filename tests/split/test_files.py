"""What `split` writes besides the right frames: tags, names and stills, and what it refuses."""

import json
import subprocess
from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from otio_shots.exports.load import load_cut_list
from otio_shots.split.options import SplitOptions
from otio_shots.split.run import split
from otio_shots.values import Boundary
from tests.numbered import edit, number_in, numbered_image, numbered_video, numbers_in, timeline_for
from tests.videos import encode, ffmpeg, take

NTSC = Fraction(30000, 1001)


@pytest.fixture
def video(tmp_path):
    return numbered_video(tmp_path / "reel.mp4", range(60), NTSC, (20, 40))


@pytest.fixture
def timeline(video, tmp_path):
    """Three shots; the last is a sequence of its own."""
    return timeline_for(video, tmp_path / "cuts.json", (20, 40), distances=(0.1, 0.9))


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def names_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def probe(path):
    command = ["ffprobe", "-v", "error", "-show_streams", "-of", "json", path]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["streams"]


def turned(source, output, degrees):
    """Copy the video with a display matrix that turns it clockwise."""
    with av.open(str(source)) as old, av.open(str(output), "w") as new:
        streams = {stream.index: new.add_stream_from_template(stream) for stream in old.streams[:2]}
        streams[0].set_display_rotation(-degrees)
        streams[0].metadata["timecode"] = "01:00:59;20"
        streams[0].cctx.sample_aspect_ratio = old.streams[0].sample_aspect_ratio
        streams[1].metadata["language"] = "fra"
        for packet in old.demux(old.streams[:2]):
            if packet.size:
                packet.stream = streams[packet.stream.index]
                new.mux(packet)
    return output


@pytest.mark.parametrize(
    ("stored", "codec"), [("libx264", "h264"), ("libx264", "prores"), ("prores", "copy")]
)
def test_clips_keep_rotation_colour_aspect_timecode_and_language(run, video, tmp_path, out, stored, codec):
    colour = "setparams=color_primaries=bt2020:color_trc=arib-std-b67:colorspace=bt2020nc:range=tv"
    tags = f"-vf format=yuv422p10le,setsar=4/3,{colour} -c:v {stored}"
    source = turned(ffmpeg("-i", video, *tags.split(), tmp_path / "tagged.mov"), tmp_path / "a.mov", 90)
    run("split", timeline_for(source, tmp_path / "a.otio", (20,)), "--output-dir", out, "--codec", codec)
    picture, sound, *_ = probe(max(out.iterdir()))
    facts = ("color_primaries", "color_transfer", "color_space", "color_range", "sample_aspect_ratio")
    assert [picture[fact] for fact in facts] == ["bt2020", "arib-std-b67", "bt2020nc", "tv", "4:3"]
    assert picture["pix_fmt"].endswith("10le")
    assert picture["r_frame_rate"] == "30000/1001"
    assert picture["side_data_list"][0]["rotation"] == -90
    # 20 frames on, over a minute at which drop-frame timecode skips two labels.
    assert picture["tags"]["timecode"] == "01:01:00;12"
    assert sound["tags"]["language"] == "fra"


@pytest.mark.parametrize("codec", ["h264", "prores"])
@pytest.mark.parametrize(
    "arguments",
    [
        "-c:v mjpeg -q:v 2",
        "-c:v png",
        "-c:v png -pix_fmt rgba",
        "-c:v ffv1 -s 191x95 -pix_fmt yuv444p",
        "-c:v mpeg2video -q:v 2 -flags +ildct -top 1",
    ],
)
def test_colours_survive_any_pixel_format(run, video, tmp_path, out, arguments, codec):
    source = ffmpeg("-i", video, "-t", 0.3, *arguments.split(), tmp_path / "a.mkv")
    run("split", timeline_for(source, tmp_path / "a.json", (4,)), "--output-dir", out, "--codec", codec)
    clip = min(out.iterdir())
    assert numbers_in(clip) == [0, 1, 2, 3]
    image = cv2.imread(str(ffmpeg("-i", clip, "-frames:v", 1, tmp_path / "first.png")))
    assert image[80, 10, ::-1] == pytest.approx([200, 40, 40], abs=6)
    assert image[30, 100] == pytest.approx([10, 10, 10], abs=4)
    assert (probe(clip)[0].get("field_order", "progressive") != "progressive") == ("ildct" in arguments)


@pytest.mark.parametrize(
    ("layout", "channels", "rate", "suffix"),
    [
        ("stereo", 2, 192000, ".mp4"),
        ("5.1(side)", 6, 44100, ".mp4"),
        ("quad", 4, 48000, ".mov"),
        ("", 8, 48000, ".mov"),
        ("", 16, 48000, ".mov"),
    ],
)
def test_every_channel_keeps_its_own_sound(run, video, tmp_path, out, layout, channels, rate, suffix):
    # The fourth channel of 5.1 is the subwoofer.
    pitches = [60 if (layout, n) == ("5.1(side)", 3) else 400 + 100 * n for n in range(channels)]
    tones = "|".join(f"0.5*sin(2*PI*{pitch}*t)" for pitch in pitches)
    sound = ("-f", "lavfi", "-i", f"aevalsrc={tones}:s={rate}:d=2" + f":c={layout}" * bool(layout))
    # Matroska keeps the layout of FLAC, and none for PCM.
    codecs = ("-map", "0:v", "-map", "1:a", "-c:v", "copy", "-c:a", "flac" if layout else "pcm_s24le")
    source = ffmpeg("-i", video, *sound, *codecs, tmp_path / "a.mkv")
    run("split", timeline_for(source, tmp_path / "a.json", (20, 40)), "--output-dir", out)
    raw = ffmpeg("-i", out / f"a-shot-002{suffix}", "-ar", 8000, "-f", "f32le", tmp_path / "sound.raw")
    samples = np.fromfile(raw, np.float32).reshape(-1, channels)[:4000]
    spectra = np.abs(np.fft.rfft(samples, axis=0)) / 2000
    assert (2 * spectra.argmax(axis=0)).tolist() == pitches
    assert spectra.max(axis=0) == pytest.approx(0.5, abs=0.05)


def test_by_sequence_with_a_template(run, timeline, out):
    edit(timeline, lambda document: document["sequences"][1].update(name="../Night: <ext>"))
    template = "{source}/{number:02d} {name} {timecode} {start}-{end}"
    assert run("split", timeline, "--output-dir", out, "--by", "sequence", "--name", template).exit_code == 0
    assert names_in(out) == [
        "reel/01 Sequence 1 00.00.00.00 0-40.mp4",
        "reel/02 _Night_ _ext_ 00.00.01.10 40-60.mp4",
    ]
    assert numbers_in(out / names_in(out)[0]) == list(range(40))


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{sequence}", "gives '001' twice"),
        ("../{number}", "within the output folder"),
        ("/{number}", "within the output folder"),
        ("{take}", "{take} is not a field"),
        ("{name.upper}", "is not a field"),
        ("{number", "expected '}'"),
        ("{name:04d}", "Unknown format code"),
    ],
)
def test_bad_templates_are_refused(run, timeline, out, template, cause):
    result = run("split", timeline, "--output-dir", out, "--name", template)
    assert (result.exit_code, cause in result.output, out.exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], {1: (0, 15), 2: (15, 30), 3: (30, 45), 4: (45, 60)}),
        (["--skip-black"], {1: (0, 15), 2: (15, 30), 4: (45, 60)}),
        (["--skip-black", "--skip-transitions"], {1: (0, 12), 2: (18, 25), 4: (45, 60)}),
        (["--skip-black", "--skip-transitions", "--by", "sequence"], {1: (0, 25), 2: (45, 60)}),
    ],
)
def test_black_and_transitions_are_left_out_on_request(run, video, tmp_path, out, options, expected):
    boundaries = (Boundary(15, "dissolve", 12, 17, 1), Boundary(30, "fade", 25, 29, 1), 45)
    timeline = timeline_for(video, tmp_path / "a.json", boundaries, black={30}, distances=(0, 0, 1))
    run("split", timeline, "--output-dir", out, "--name", "{number}", *options)
    found = {int(clip.stem): numbers_in(clip) for clip in out.iterdir()}
    assert found == {number: list(range(*frames)) for number, frames in expected.items()}


def test_a_timeline_that_reorders_and_repeats_frames(run, timeline, out):
    shots = [{"start": 40, "end": 50}, {"start": 5, "end": 45}, {"start": 0, "end": 3}]
    edit(timeline, lambda document: document.update(shots=shots))
    run("split", timeline, "--output-dir", out)
    assert [numbers_in(out / name) for name in names_in(out)] == [
        [*range(40, 50)],
        [*range(5, 45)],
        [0, 1, 2],
    ]
    assert "is not one stretch" in run("split", timeline, "--output-dir", out, "--by", "sequence").output


def test_existing_files_are_safe(run, timeline, out):
    out.mkdir()
    (out / "reel-shot-003.mp4").write_text("graded")
    result = run("split", timeline, "--output-dir", out)
    assert (result.exit_code, "reel-shot-003.mp4: exists already" in result.output) == (1, True)
    assert [path.read_text() for path in out.iterdir()] == ["graded"]
    assert run("split", timeline, "--output-dir", out, "--force").exit_code == 0
    assert names_in(out) == [f"reel-shot-00{number}.mp4" for number in (1, 2, 3)]


def test_the_source_is_never_replaced(run, video, tmp_path):
    before = video.read_bytes()
    timeline = timeline_for(video, tmp_path / "a.json")
    result = run("split", timeline, "--output-dir", tmp_path, "--name", "{source}", "--force")
    assert (result.exit_code, "is the source" in result.output, video.read_bytes()) == (1, True, before)


def test_a_moved_source_is_named_and_can_be_given(run, video, timeline, tmp_path, out):
    moved = video.rename(tmp_path / "moved.mp4")
    result = run("split", timeline, "--output-dir", out)
    assert (result.exit_code, result.output) == (1, f"otio-shots: {video}: no such file or directory\n")
    assert run("split", timeline, "--output-dir", out, "--source", moved).exit_code == 0


def test_a_shorter_source_leaves_no_partial_clip(run, timeline, tmp_path, out):
    short = numbered_video(tmp_path / "short.mp4", range(30), NTSC)
    result = run("split", timeline, "--output-dir", out, "--source", short)
    assert (result.exit_code, "short.mp4: ends after 30 frames" in result.output) == (1, True)
    assert names_in(out) == ["short-shot-001.mp4"]


def test_progress_rises_to_the_frames_written(timeline, out):
    seen = []
    split(load_cut_list(timeline), "cuts", out, SplitOptions(), lambda *counts: seen.append(counts))
    assert seen == sorted(seen)
    assert (set(seen), seen[-1]) == ({(done, 60) for done in range(61)}, (60, 60))


def test_long_gop_video_is_not_copied(run, timeline, out):
    result = run("split", timeline, "--output-dir", out, "--codec", "copy")
    assert (result.exit_code, "h264 cannot be copied exactly" in result.output) == (1, True)


def test_stills_come_from_their_own_shots(run, timeline, out):
    run("split", timeline, "--output-dir", out, "--stills")
    assert names_in(out) == [f"reel-shot-00{number}.jpg" for number in (1, 2, 3)]
    assert [number_in(cv2.imread(str(out / name))) // 20 for name in names_in(out)] == [0, 1, 2]


def test_a_still_is_sharp_and_typical(run, tmp_path, out):
    sharp = take(0, 1)[0]
    frames = [cv2.GaussianBlur(sharp, (0, 0), 2)] * 27
    frames[3:6] = [sharp] * 3
    frames[12:15] = [cv2.resize(numbered_image(1365), sharp.shape[1::-1])] * 3
    timeline = timeline_for(encode(tmp_path / "a.mp4", frames, crf="5"), tmp_path / "a.json")
    run("split", timeline, "--output-dir", out, "--stills", "--image-format", "png")
    still = cv2.imread(str(out / "a-shot-001.png"))[..., ::-1].astype(int)
    assert np.argmin([np.abs(still - frames[index]).mean() for index in (0, 3, 12)]) == 1


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_stills_are_upright_with_square_pixels(run, video, tmp_path, out, degrees):
    wide = ffmpeg("-i", video, "-t", 0.2, "-vf", "setsar=2", tmp_path / "wide.mov")
    timeline = timeline_for(turned(wide, tmp_path / "a.mov", degrees), tmp_path / "a.json")
    run("split", timeline, "--output-dir", out, "--stills")
    stored = np.rot90(cv2.imread(str(out / "a-shot-001.jpg")), degrees // 90)
    assert stored.shape == (96, 384, 3)
    assert stored[80, 20, ::-1] == pytest.approx([200, 40, 40], abs=8)
