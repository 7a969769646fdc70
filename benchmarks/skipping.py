"""Compare the default with --every-frame, using for each video the weights that did not see it.

python -m benchmarks.skipping FOOTAGE FOLD_WEIGHTS --work-dir DIR

Small long-GOP video is never skipped in use. Here it is treated as HD, to put skipping to the test.
"""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path

import av
import click
import numpy as np

import otio_shots
from benchmarks.reencode import encoded
from otio_shots.media import codec
from training.dataset import split_into_folds, unseen_weights
from training.footage import DEFAULT_CACHE, Video, load_footage
from training.matching import find_errors

_MODES = {"default": False, "every frame": True}
_INSERTS, _INSERTS_A_VIDEO, _SPACING = 100, 5, 47


def _boundaries(path: Path, model: Path, every_frame: bool) -> list[int]:
    codec.LARGE_PICTURE = 0
    return [shot.start for shot in otio_shots.detect(path, model=model, every_frame=every_frame).shots[1:]]


def score(folder: Path, encoding: str, video: Video, model: Path) -> Counter[tuple[str, str]]:
    path = video.path if encoding == "original" else encoded(video.path, folder / video.name, encoding)
    counts: Counter[tuple[str, str]] = Counter()
    for mode, every_frame in _MODES.items():
        found = _boundaries(path, model, every_frame)
        errors = find_errors(video.spans, found)
        cuts = [span.start for span in video.transitions if span.kind == "cut" and span not in errors.missed]
        counts[mode, "errors"] = len(errors.missed) + len(errors.false)
        counts[mode, "cuts a frame off"] = len(set(cuts) - set(found))
    if encoding == "prores":
        path.unlink()
    return counts


def _frames(video: Video, start: int, end: int) -> list[av.VideoFrame]:
    with av.open(video.path) as container:
        return list(islice(container.decode(video=0), start, end))


def _write_inserts(video: Video, donor: Video, path: Path, places: dict[int, int]) -> None:
    shot = max(video.shots, key=len)
    frames = _frames(video, shot.start, shot.start + _SPACING * (_INSERTS_A_VIDEO + 1))
    donated = max(donor.shots, key=len)
    foreign = _frames(donor, donated.start + len(donated) // 2, donated.start + len(donated) // 2 + 3)
    with av.open(path, "w") as container:
        stream = container.add_stream("ffv1", 25)
        stream.cctx.width, stream.cctx.height = frames[0].width, frames[0].height
        for start, length in places.items():
            frames[start : start + length] = foreign[:length]
        for number, frame in enumerate(frames):
            fitted = frame.reformat(stream.cctx.width, stream.cctx.height, "yuv420p")
            fresh = av.VideoFrame.from_ndarray(fitted.to_ndarray(), "yuv420p")
            fresh.pts = number
            container.mux(stream.encode(fresh))
        container.mux(stream.encode())


def find_inserts(folder: Path, video: Video, donor: Video, model: Path) -> Counter[tuple[str, str]]:
    """Put 1 to 3 frames of another video into a long shot, several times. Both cuts must be exact."""
    random = np.random.default_rng(video.frames)
    places = {
        _SPACING * (n + 1) + int(random.integers(8)): int(random.integers(1, 4))
        for n in range(_INSERTS_A_VIDEO)
    }
    master = folder / f"inserts-{video.name}.mkv"
    _write_inserts(video, donor, master, places)
    counts: Counter[tuple[str, str]] = Counter()
    for encoding in ("h264", "hevc", "prores", "dnxhr"):
        path = encoded(master, folder / f"inserts-{encoding}-{video.name}", encoding, "-vf scale=640:360")
        found = {mode: set(_boundaries(path, model, every)) for mode, every in _MODES.items()}
        for start, length in places.items():
            by_all, by_default = ({start, start + length} <= found[m] for m in ("every frame", "default"))
            counts[encoding, "found by every frame"] += by_all
            counts[encoding, "and by the default"] += by_all and by_default
    return counts


def _lines(title: str, results: Iterator[Counter[tuple[str, str]]]) -> None:
    total: Counter[tuple[str, str]] = Counter()
    for counts in results:
        total.update(counts)
    for (row, figure), count in total.items():
        click.echo(f"{title}, {row}: {figure} {count}")


@click.command(help=__doc__)
@click.argument("footage", type=Path)
@click.argument("fold_weights", type=Path)
@click.option("--work-dir", type=Path, required=True)
@click.option("--encoding", "encodings", multiple=True, default=["inserts", "original", "h264", "prores"])
def main(footage: Path, fold_weights: Path, work_dir: Path, encodings: list[str]) -> None:
    work_dir.mkdir(parents=True, exist_ok=True)
    models = unseen_weights(split_into_folds(load_footage(footage, DEFAULT_CACHE)), fold_weights)
    long = [v for v in models if max(map(len, v.shots), default=0) >= _SPACING * (_INSERTS_A_VIDEO + 1)]
    hosts = long[:: max(len(long) * _INSERTS_A_VIDEO // _INSERTS, 1)][: _INSERTS // _INSERTS_A_VIDEO]
    with ProcessPoolExecutor() as pool:
        for encoding in encodings:
            if encoding == "inserts":
                donors, host_models = [*hosts[1:], hosts[0]], [models[video] for video in hosts]
                found = pool.map(partial(find_inserts, work_dir), hosts, donors, host_models)
                _lines(f"{len(hosts) * _INSERTS_A_VIDEO} inserts", found)
            else:
                _lines(encoding, pool.map(partial(score, work_dir, encoding), models, models.values()))


if __name__ == "__main__":
    main()
