"""Time each way in on one video, and compare the peak memory on a video ten times as long.

python -m benchmarks.interfaces VIDEO LOOPED_VIDEO
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import click

import otio_shots
from benchmarks.processes import OTIO_SHOTS, measure


def commands(video: Path, folder: Path) -> dict[str, list[str]]:
    python, detect = [sys.executable, "-c"], [*OTIO_SHOTS, "detect", "-q", str(video), "-o"]
    timeline = str(folder / "timed.otio")
    return {
        "`--help`": [*OTIO_SHOTS, "--help"],
        "`detect`": [*detect, timeline],
        "`detect --every-frame`": [*detect, timeline, "--every-frame"],
        "`detect --method ensemble`": [*detect, timeline, "--method", "ensemble"],
        "`detect` with the review page": [*detect, str(folder / "timed.html")],
        "`otio_shots.detect`": [
            *python,
            "import sys, otio_shots; otio_shots.detect(sys.argv[1])",
            str(video),
        ],
        "The adapter": [
            *python,
            "import sys, opentimelineio; opentimelineio.adapters.read_from_file(sys.argv[1])",
            str(video),
        ],
        "`stream`": [*OTIO_SHOTS, "stream", str(video)],
        "`watch --once`": [*OTIO_SHOTS, "watch", "-q", "--once", str(folder / "drop")],
    }


@click.command(help=__doc__)
@click.argument("video", type=Path)
@click.argument("looped_video", type=Path)
@click.option("--runs", default=3)
def main(video: Path, looped_video: Path, runs: int) -> None:
    media = otio_shots.detect(video).media
    with tempfile.TemporaryDirectory() as scratch:
        folder, rounds = Path(scratch), []
        for _ in range(runs):
            shutil.rmtree(folder / "drop", ignore_errors=True)
            (folder / "drop").mkdir()
            shutil.copy2(video, folder / "drop")
            rounds.append({name: measure(command) for name, command in commands(video, folder).items()})
        click.echo("| Interface | Time | Times real time |\n|---|---|---|")
        for name in rounds[0]:
            seconds = statistics.median(costs[name].seconds for costs in rounds)
            click.echo(f"| {name} | {seconds:.2f} s | {media.frames / media.rate / seconds:.0f} |")
        long = folder / f"long{looped_video.suffix}"
        loop = ["-stream_loop", "9", "-i", str(looped_video), "-c", "copy", str(long)]
        subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *loop], check=True)
        short_peak, long_peak = (
            measure(commands(v, folder)["`detect`"]).megabytes for v in (looped_video, long)
        )
        click.echo(f"\nPeak memory: {short_peak:.0f} MB, and {long_peak:.0f} MB at ten times the length")


if __name__ == "__main__":
    main()
