import threading

import pytest

from tests.videos import encode, ffmpeg, shots


@pytest.fixture(scope="session")
def film(tmp_path_factory):
    """150 frames at 25 with B-frames and sound; cuts at 40, 80 and 115, and a keyframe every second."""
    folder = tmp_path_factory.mktemp("film")
    settings = {"preset": "veryfast", "g": "25", "sc_threshold": "0"}
    silent = encode(folder / "silent.mp4", shots(40, 40, 35, 35), **settings)
    return ffmpeg("-i", silent, "-f", "lavfi", "-i", "sine=r=48000:d=6", "-c:v", "copy", folder / "film.mp4")


@pytest.fixture(scope="session")
def transport(film):
    return ffmpeg("-i", film, "-c", "copy", "-muxdelay", "0.1", film.with_suffix(".ts"))


@pytest.fixture
def hold():
    """What a source waits for when it stalls."""
    event = threading.Event()
    yield event
    event.set()
