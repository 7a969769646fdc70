import signal
from fractions import Fraction

import pytest
from click.testing import CliRunner
from hypothesis import settings

from otio_shots.cli import main
from tests.videos import encode, ffmpeg, shots

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A shell ignores Ctrl-C in what it runs in the background, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def three_shots(tmp_path_factory):
    """120 frames at 29.97 with cuts at 40 and 80, and stereo sound. Tests must not write beside it."""
    folder = tmp_path_factory.mktemp("three_shots")
    silent = encode(folder / "silent.mp4", shots(40, 40, 40), Fraction(30000, 1001), g="25", sc_threshold="0")
    sound = ("-f", "lavfi", "-i", "sine=r=48000:d=4.004", "-ac", "2")
    return ffmpeg("-i", silent, *sound, "-c:v", "copy", "-movflags", "+faststart", folder / "three_shots.mp4")


@pytest.fixture
def run():
    """Run the command in this process. An exception that it lets through fails the test."""
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
