"""Small files that claim too much are refused at once, under a cap on memory and time."""

import struct
import sys
import zlib

import pytest

from otio_shots.media.limits import MAX_STREAMS
from tests.commands import start
from tests.media.kinds import restamped, save

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="sets limits as Linux does")


def stated_length(film, path):
    data = save(film, path, "-an -c copy -frames:v 3").read_bytes()
    place = data.index(b"\x44\x89\x88") + 3
    path.write_bytes(data[:place] + struct.pack(">d", 1e12) + data[place + 8 :])


def late_frame(film, path):
    """With no stated length, only the last timestamp gives it away."""
    restamped(film, path, lambda frame: frame + 10**9 * (frame > 90), live="1")


def _chunk(kind, data):
    return len(data).to_bytes(4) + kind + data + zlib.crc32(kind + data).to_bytes(4)


def huge_image(film, path):
    header = _chunk(b"IHDR", struct.pack(">IIBBBBB", 16000, 16000, 16, 6, 0, 0, 0))
    path.write_bytes(
        b"\x89PNG\r\n\x1a\n" + header + _chunk(b"IDAT", zlib.compress(bytes(999))) + _chunk(b"IEND", b"")
    )


def huge_frames(film, path):
    path.write_bytes(b"YUV4MPEG2 W16000 H16000 F25:1 Ip C444\nFRAME\n" + bytes(999))


def many_streams(film, path):
    save(film, path, f"-map 0:v {'-map 0:a ' * MAX_STREAMS} -c copy -t 0.1")


def slow_rate(film, path):
    path.write_bytes(b"YUV4MPEG2 W16 H16 F1:100000 Ip Cmono\nFRAME\n" + bytes(256))


@pytest.mark.parametrize(
    ("make", "suffix", "cause"),
    [
        (stated_length, "mkv", "hours, and the limit is 200"),
        (late_frame, "mkv", "hours, and the limit is 200"),
        (huge_image, "png", "150,000,000 pixels"),
        (huge_frames, "y4m", "150,000,000 pixels"),
        (many_streams, "mkv", "has 257 streams, and the limit is 256"),
        (slow_rate, "y4m", "frames a second, and the limits are"),
    ],
)
def test_past_a_limit(film, tmp_path, make, suffix, cause):
    make(film, video := tmp_path / f"a.{suffix}")
    status, message = capped("detect", video)
    assert cause in message
    assert (status, message.count("\n"), list(tmp_path.glob("*.otio"))) == (1, 1, [])


def test_a_few_frames_that_last_nearly_as_long_as_is_allowed_cost_little(film, tmp_path):
    video = restamped(film, tmp_path / "a.mkv", lambda frame: frame + 199 * 3600 * 25 * (frame > 80))
    status, message = capped("detect", video)
    assert (status, "3 shots" in message) == (0, True), message


def capped(*arguments):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (700 * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (15, 15))

    process = start(*arguments, preexec_fn=cap)
    message = process.communicate()[1]
    return process.returncode, message
