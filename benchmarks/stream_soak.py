"""Pipe hours of looped video through `stream` at full speed, and measure its memory and the cost of `-o`.

python -m benchmarks.stream_soak VIDEO... [--hours 10] [--live-seconds 120] [--runs plain output]

The videos are joined and encoded once, small and with sound; the loop copies those packets. The run with
`-o` then goes on in real time, to show how old its long timeline gets and how long writing takes.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import psutil

from tests.commands import environment
from tests.stream.senders import FFMPEG, killed_after
from tests.videos import ffmpeg

RATE = 25
# The command itself, but for a line on standard error with the start and the length of each write.
TIMED_COMMAND = """
import sys, time
from otio_shots.cli import main
from otio_shots.live.keeper import Keeper

def timed(keeper, detection, began, write=Keeper._write):
    warnings = write(keeper, detection, began)
    if began:
        took = time.monotonic() - began
        print("written", time.time() - took, took, detection.shots[-1].end, file=sys.stderr, flush=True)
    return warnings

Keeper._write = timed
main()
"""


def one_loop(videos, folder):
    small = "".join(f"[{n}:v:0]fps={RATE},scale=256:144,setsar=1[v{n}];" for n in range(len(videos)))
    joined = "".join(f"[v{n}]" for n in range(len(videos))) + f"concat={len(videos)}"
    inputs = [part for video in videos for part in ("-i", video)]
    sound = ["-f", "lavfi", "-i", "anullsrc=r=8000:cl=stereo", "-map", f"{len(videos)}:a", "-shortest"]
    encoding = ["-pix_fmt", "yuv420p", "-preset", "veryfast", "-g", 2 * RATE, "-sc_threshold", 0]
    return ffmpeg(*inputs, *sound, "-filter_complex", small + joined, *encoding, folder / "loop.mp4")


def send(loop, seconds, pipe, *pace):
    looped = ["-stream_loop", -1, "-i", loop, "-t", seconds]
    arguments = [*FFMPEG, *pace, *looped, "-c", "copy", "-f", "mpegts", "-"]
    subprocess.run(map(str, arguments), stdout=pipe, check=True)


def soak(loop, hours, live_seconds=0, output=None):
    """Return the figures of one run. Memory is the highest resident size so far, sampled every 20 ms."""
    arguments = [sys.executable, "-c", TIMED_COMMAND, "stream", "-", *(["-o", output] if output else [])]
    pipes = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
    figures, peak, began, live = {"cuts": 0}, 0, time.time(), []

    def feed():
        with process.stdin:
            send(loop, hours * 3600, process.stdin)
            if live_seconds:
                live.append(time.time())
                send(loop, live_seconds, process.stdin, "-re")

    def sample():
        nonlocal peak
        with suppress(psutil.NoSuchProcess):
            while True:
                peak = max(peak, watched.memory_info().rss)
                time.sleep(0.02)

    with (
        tempfile.TemporaryFile("w+") as log,
        killed_after(subprocess.Popen(arguments, env=environment(), stderr=log, **pipes)) as process,
    ):
        watched, live_frame = psutil.Process(process.pid), 0
        for work in (feed, sample):
            threading.Thread(target=work, daemon=True).start()
        for event in map(json.loads, process.stdout):
            figures["cuts"] += event.get("kind") == "cut"
            live_frame = event["frame"] if event["event"] == "gap" else live_frame
            if event["seconds"] >= hours * 360:
                figures.setdefault("MB after the first tenth", round(peak / 1e6, 1))
        figures |= {"MB at the end": round(peak / 1e6, 1), "exit": process.wait(), "shots": event["shots"]}
        log.seek(0)
        writes = [tuple(map(float, line.split())) for line in re.findall("written (.*)", log.read())]
    growth = figures["MB at the end"] / figures["MB after the first tenth"] - 1
    figures |= {"growth, %": round(100 * growth, 1), "hours": round(event["seconds"] / 3600, 3)}
    figures["minutes taken"] = round((time.time() - began) / 60, 1)
    return figures | (live_writing(writes, live[0], live_frame) if live else {})


def live_writing(writes, began, first_frame):
    """A file is at its oldest when the next one lands. Its age counts from when its last frame was due."""
    writes = [(start, took, end) for start, took, end in writes if end > first_frame]
    if len(writes) < 2:
        return {"live writes": len(writes)}
    ages = [
        start + took - (began + (end - first_frame) / RATE)
        for (*_, end), (start, took, _) in pairwise(writes)
    ]
    busy = sum(took for _, took, _ in writes[:-1]) / (writes[-1][0] - writes[0][0])
    return {
        "live writes": len(writes),
        "most seconds behind": round(max(ages), 1),
        "writing, % of the time": round(100 * busy, 1),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path, nargs="+")
    parser.add_argument("--hours", type=float, default=10)
    parser.add_argument("--live-seconds", type=int, default=120)
    parser.add_argument("--runs", nargs="+", choices=["plain", "output"], default=["plain", "output"])
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        loop = one_loop(given.videos, Path(scratch))
        settings = {"plain": (), "output": (given.live_seconds, Path(scratch) / "soak.otio")}
        # Side by side, since each keeps about one core busy.
        results = dict(
            zip(
                given.runs,
                pool.map(lambda run: soak(loop, given.hours, *settings[run]), given.runs),
                strict=True,
            )
        )
    for run, figures in results.items():
        print(f"{run}: {figures}")
    if len(results) == 2:
        added = results["output"]["MB at the end"] - results["plain"]["MB at the end"]
        print(f"-o adds, kB a shot: {1000 * added / results['output']['shots']:.1f}")
