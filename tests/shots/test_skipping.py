"""Decoding less, or elsewhere, changes no result."""

from concurrent.futures import ThreadPoolExecutor

import av
import cv2
import numpy as np
import pytest
from threadpoolctl import threadpool_info

import otio_shots
from otio_shots.media import decode
from otio_shots.media.codec import twin
from otio_shots.media.thumbnails import Thumbnailer
from tests.videos import encode, ffmpeg, take

STARTS = [0, 41, 70, 71, 106, 109, 139]
NO_HINTS = {"preset": "veryfast", "x264-params": "scenecut=0:b-adapt=0"}
X265 = {"preset": "ultrafast", "x265-params": "log-level=none"}
ENCODINGS = {
    "h264.mp4": ("libx264", "yuv420p", {"preset": "veryfast"}),
    "rigid.ts": ("libx264", "yuv420p", NO_HINTS),
    "hevc.mkv": ("libx265", "yuv420p", X265),
    "mpeg2.ts": ("mpeg2video", "yuv420p", {"bf": "2", "qmin": "4", "qmax": "4", "flags": "+ildct+ilme"}),
    "prores.mov": ("prores", "yuv422p10le", {"profile": "0"}),
    "dnx.mxf": ("dnxhd", "yuv422p", {"profile": "dnxhr_lb"}),
}


@pytest.fixture(scope="module")
def frames():
    """A cut, inserts of one and three frames that return to their shot, and another cut."""
    pictures = take(0, 41) + take(1, 98) + take(2, 30)
    pictures[70:71], pictures[106:109] = take(3, 1), take(4, 3)
    return [cv2.resize(picture, (1280, 720)) for picture in pictures]


@pytest.fixture(scope="module", params=ENCODINGS)
def video(request, frames, tmp_path_factory):
    codec, pixel_format, options = ENCODINGS[request.param]
    return encode(tmp_path_factory.mktemp("hd") / request.param, frames, 25, codec, pixel_format, **options)


@pytest.fixture
def decoded(monkeypatch):
    """Gathers the timestamp of each frame that is looked at."""
    seen, shrink = set(), Thumbnailer.__call__
    monkeypatch.setattr(
        Thumbnailer, "__call__", lambda self, frame: seen.add(frame.pts) or shrink(self, frame)
    )
    return seen


def starts(detection):
    return [shot.start for shot in detection.shots]


def test_skipping_frames_loses_no_cut(video, frames, decoded):
    detection = otio_shots.detect(video)
    assert (starts(detection), detection.media.frames, detection.damage) == (STARTS, len(frames), ())
    assert len(decoded) < 0.9 * len(frames)


def test_every_frame_skips_none(video, frames, decoded):
    assert starts(otio_shots.detect(video, every_frame=True)) == STARTS
    assert len(decoded) == len(frames)


@pytest.mark.parametrize(("start", "end"), [(39, 43), (38, 58), (13, 42)])
def test_a_range_may_begin_and_end_on_skipped_frames(video, start, end):
    shots = otio_shots.detect(video, start=f"{start}f", end=f"{end}f").shots
    assert [(shot.start, shot.end) for shot in shots] == [(start, 41), (41, end)]


def test_skipping_follows_a_clock_that_jumps_back(frames, tmp_path):
    part = encode(tmp_path / "part.ts", frames[:65], **NO_HINTS).read_bytes()
    (tmp_path / "joined.ts").write_bytes(2 * part)
    assert starts(otio_shots.detect(tmp_path / "joined.ts")) == [0, 41, 65, 106]


def as_prores(path, frames):
    return encode(path / "clip.mov", frames, 25, "prores", "yuv422p10le")


def test_fast_motion_is_decoded_in_full(tmp_path, decoded):
    """It would hide a cut between like shots, and its blends look like a wipe."""
    (picture,) = take(1, 1)
    video = as_prores(tmp_path, [np.roll(picture, 2 * n, 1) for n in range(61)])
    assert starts(otio_shots.detect(video)) == [0]
    assert len(decoded) == 61


@pytest.mark.parametrize("cut", [41, 42, 43, 44])
def test_a_faint_cut_in_a_still_picture_is_found_between_decoded_frames(tmp_path, cut):
    one, other = (take(seed, 1)[0] // 6 + 100 for seed in (1, 2))
    assert starts(otio_shots.detect(as_prores(tmp_path, [one] * cut + [other] * 40))) == [0, cut]


def test_detection_leaves_the_threads_of_numpy_as_they_were(three_shots):
    before = threadpool_info()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(otio_shots.detect, [three_shots] * 6))
    assert threadpool_info() == before


@pytest.mark.parametrize(("device", "cause"), [("warp", "has no hwaccel warp"), ("drm", "hwaccel")])
def test_missing_hardware_is_named(run, three_shots, tmp_path, device, cause):
    result = run("detect", three_shots, "--hwaccel", device, "-o", tmp_path / "out.otio")
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1
    assert all(part in line for part in ("three_shots.mp4", device, cause))


def test_a_separate_decoder_keeps_the_rotation(three_shots, tmp_path, monkeypatch):
    """A software decoder stands in for the hardware, which no test can count on."""
    monkeypatch.setattr(decode, "on_hardware", lambda codec, device: twin(codec))
    turned = ffmpeg("-i", three_shots, "-c", "copy", "-metadata:s:v", "rotate=90", tmp_path / "turned.mp4")
    with av.open(turned) as container:
        rotation = -next(container.decode(video=0)).rotation % 360
    detection = otio_shots.detect(turned, hwaccel="cuda")
    assert (starts(detection), detection.media.rotation) == ([0, 40, 80], rotation)
