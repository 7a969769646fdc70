import pytest

from tests.plugins.media import LENGTHS, MEDIA, numbered_video


@pytest.fixture(scope="session")
def media(tmp_path_factory):
    """A video for each entry of MEDIA, under an awkward name."""
    folder = tmp_path_factory.mktemp("media")
    return {
        name: numbered_video(folder / f"-{number} #%20&'é映.mov", LENGTHS, rate, timecode, audio)
        for number, (name, (rate, timecode, _, audio)) in enumerate(MEDIA.items())
    }
