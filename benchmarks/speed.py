"""Time whole processes beside the peers, interleaved, and print the medians as a table.

python -m benchmarks.speed FOOTAGE --work-dir DIR --scenedetect PROGRAM
"""

import hashlib
import statistics
import sys
from pathlib import Path

import click

from benchmarks.processes import OTIO_SHOTS, measure
from benchmarks.reencode import encoded

_HD = "-s 1920x1080 -sws_flags fast_bilinear"
_BARE_DECODE = """
import av, sys
with av.open(sys.argv[1]) as container:
    container.streams.video[0].cctx.thread_type = "AUTO"
    for frame in container.decode(video=0):
        pass
"""


def main_files(footage: Path, folder: Path) -> list[Path]:
    source = footage / "speed" / "interviews_720p24.mp4"
    return [
        *sorted((footage / "speed").glob("*.mp4")),
        encoded(source, folder / "h264_1080p_8M", "h264", f"-t 60 {_HD} -preset veryfast -b:v 8M"),
        encoded(source, folder / "hevc_2160p_10bit", "hevc", "-ss 40 -t 15 -s 3840x2160 -b:v 20M"),
        encoded(source, folder / "av1_1080p", "av1", f"-t 60 {_HD} -crf 30"),
        encoded(source, folder / "mpeg2_1080i", "mpeg2", f"{_HD} -r 25 -b:v 18M"),
        encoded(source, folder / "prores_1080p", "prores", f"-ss 20 -t 45 {_HD}"),
        encoded(source, folder / "dnxhr_1080p", "dnxhr", f"-ss 20 -t 45 {_HD}"),
    ]


def other_files(footage: Path, folder: Path) -> list[Path]:
    """Other content and lengths. The duel, with its flashes and quick cuts, is a worst case."""
    duel, news = (footage / "edited" / f"{name}.mp4" for name in ("star_wars_duel", "arte_news_china"))
    return [
        encoded(news, folder / "news_h264_1080p", "h264", f"-ss 100 -t 50 {_HD} -preset veryfast"),
        encoded(duel, folder / "duel_h264_1080p", "h264", f"-ss 60 -t 50 {_HD} -preset veryfast -b:v 8M"),
        encoded(duel, folder / "duel_prores_1080p", "prores", f"-ss 60 -t 30 {_HD}"),
        encoded(news, folder / "ten_seconds_720p", "h264", "-ss 20 -t 10 -s 1280x720 -preset veryfast"),
        duel,
    ]


def commands(video: Path, folder: Path, scenedetect: str) -> dict[str, list[str]]:
    peer = [scenedetect, "-q", "-i", str(video), "-o", str(folder), "-b"]
    return {
        "ours": [*OTIO_SHOTS, "detect", "-q", str(video), "-o", str(folder / "timed.otio")],
        "opencv": [*peer, "opencv", "detect-adaptive"],
        "pyav": [*peer, "pyav", "detect-adaptive"],
        "scdet": [
            "ffmpeg",
            "-nostdin",
            "-v",
            "error",
            "-i",
            str(video),
            "-an",
            "-vf",
            "scdet",
            "-f",
            "null",
            "-",
        ],
        "decode": [sys.executable, "-c", _BARE_DECODE, str(video)],
    }


def report(title: str, videos: list[Path], folder: Path, scenedetect: str, runs: int) -> None:
    click.echo(f"\n| {title} | otio-shots | PySceneDetect | scdet | Bare decode | Lead | Peak memory |")
    click.echo("|---" * 7 + "|")
    leads = []
    for video in videos:
        tools = commands(video, folder, scenedetect)
        # Otherwise the first tool alone would wait for the disk.
        with video.open("rb") as file:
            hashlib.file_digest(file, "md5")
        rounds = [{name: measure(command) for name, command in tools.items()}]
        # The slower back end would only add to the wait.
        del tools[max("opencv", "pyav", key=lambda name: rounds[0][name].seconds)]
        rounds += [{name: measure(command) for name, command in tools.items()} for _ in range(runs - 1)]
        ours, peer, *others = (statistics.median(times[name].seconds for times in rounds) for name in tools)
        leads.append(peer / ours)
        seconds = " | ".join(f"{time:.2f} s" for time in (ours, peer, *others))
        memory = max(times["ours"].megabytes for times in rounds)
        click.echo(f"| {video.stem} | {seconds} | {leads[-1]:.2f} | {memory:.0f} MB |")
    click.echo(f"\nGeometric mean of the lead: {statistics.geometric_mean(leads):.2f}")


@click.command(help=__doc__)
@click.argument("footage", type=Path)
@click.option("--work-dir", type=Path, required=True, help="Keeps the re-encoded files, 3 GB.")
@click.option("--scenedetect", default="scenedetect")
@click.option("--runs", default=3)
def main(footage: Path, work_dir: Path, scenedetect: str, runs: int) -> None:
    sets = {"File": main_files(footage, work_dir), "Other file": other_files(footage, work_dir)}
    for title, videos in sets.items():
        report(title, videos, work_dir, scenedetect, runs)


if __name__ == "__main__":
    main()
