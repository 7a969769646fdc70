"""Seeded damage to the bytes of a video, and what `detect` makes of it."""

from random import Random

from click.testing import CliRunner

from otio_shots.cli import main
from otio_shots.exports.load import load_cut_list
from tests.media.kinds import CONTAINERS, CUTS, FRAMES, make_film

_HEADER_BYTES = 2000


def originals(folder):
    film = make_film(folder)
    return [kind.make(film, folder) for kind in CONTAINERS]


def _damaged(data, random):
    # Headers and indexes lie at the two ends, and are a small share of the bytes.
    near_an_end = random.choice((1, -1)) * random.randrange(1, _HEADER_BYTES) % len(data)
    start = near_an_end if random.random() < 0.4 else random.randrange(len(data))
    part = data[start : start + random.choice((1, 4, 40, 512, 4096, len(data) // 10))]
    if random.random() < 0.15:
        return data[:start]
    noise, zeros, ones = random.randbytes(len(part)), bytes(len(part)), b"\xff" * len(part)
    put = random.choice((noise, noise, noise, zeros, ones, b"", part * 2))
    return data[:start] + put + data[start + len(part) :]


def _verdict(cuts):
    """A cut that falls in damaged frames may be put anywhere in them, or be missed."""
    found = {clip.shot.start for clip in cuts.clips[1:]}
    if not cuts.damage:
        return "harmless" if (found, cuts.frames) == (set(CUTS), FRAMES) else "unnoticed"
    wrong = found ^ {cut for cut in CUTS if cut < cuts.frames}
    excused = all(any(part.start <= cut <= part.end for part in cuts.damage) for cut in wrong)
    return "marked" if excused else "marked, with a wrong cut"


def try_damaged(files, seed, folder):
    """Return "refused", or how the timeline compares with the truth. Any other end raises."""
    random = Random(seed)
    original = random.choice(files)
    video, timeline = folder / f"damaged{original.suffix}", folder / "out.otio"
    video.write_bytes(_damaged(original.read_bytes(), random))
    timeline.unlink(missing_ok=True)
    result = CliRunner().invoke(main, ["detect", str(video), f"-o{timeline}"], catch_exceptions=False)
    if result.exit_code == 1:
        assert (result.stderr.count("\n"), timeline.exists()) == (1, False), result.stderr
        assert result.stderr.startswith(f"otio-shots: {video}: "), result.stderr
        return "refused"
    cuts = load_cut_list(timeline)
    assert result.exit_code == (3 if cuts.damage else 0)
    return _verdict(cuts)
