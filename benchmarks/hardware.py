"""Time decoding on hardware beside the default, and check that both find the same boundaries.

python -m benchmarks.hardware DEVICE VIDEO...
"""

import statistics
import tempfile
from pathlib import Path

import click

import otio_shots
from benchmarks.processes import OTIO_SHOTS, Cost, measure


def _starts(video: Path, device: str | None) -> set[int]:
    return {shot.start for shot in otio_shots.detect(video, hwaccel=device).shots[1:]}


@click.command(help=__doc__)
@click.argument("device")
@click.argument("videos", type=Path, nargs=-1, required=True)
@click.option("--runs", default=3)
def main(device: str, videos: tuple[Path, ...], runs: int) -> None:
    rows = []
    for video in videos:
        with tempfile.TemporaryDirectory() as folder:
            default = [*OTIO_SHOTS, "detect", "-q", str(video), "-o", str(Path(folder, "timed.otio"))]
            rounds = [(measure(default), measure([*default, "--hwaccel", device])) for _ in range(runs)]
        costs = [Cost(*map(statistics.median, zip(*way, strict=True))) for way in zip(*rounds, strict=True)]
        rows.append(
            " | ".join(
                f"{c.seconds:.1f} s, {c.cpu_seconds:.1f} s of CPU, {c.megabytes:.0f} MB" for c in costs
            )
        )
    click.echo(f"| File | Default | `--hwaccel {device}` | Same boundaries |\n|---|---|---|---|")
    # Only now, since a child's peak memory starts from its parent's.
    for video, row in zip(videos, rows, strict=True):
        usual, accelerated = _starts(video, None), _starts(video, device)
        click.echo(f"| {video.stem} | {row} | {len(usual & accelerated)} of {len(usual | accelerated)} |")


if __name__ == "__main__":
    main()
