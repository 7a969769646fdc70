"""Time each writer on a short and a long timeline with stereo sound, alone and as a whole `export` process.

python -m benchmarks.export_speed [--shots 25 2500] [--runs 3] [--cpu]
"""

import argparse
import os
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from otio_shots.exports.formats import FORMATS
from otio_shots.exports.load import load
from otio_shots.exports.write import write
from tests.commands import start
from tests.exports.cuts import NTSC_24, long_detection

FRAMES_A_SHOT = 104


def cpu_seconds():
    return sum(os.times()[:4])


def export(timeline, output):
    assert start("export", timeline, "--quiet", "-o", output, stderr=None).wait() == 0


def median_seconds(work, runs, clock):
    def once():
        began = clock()
        work()
        return clock() - began

    return statistics.median(once() for _ in range(runs))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shots", type=int, nargs="+", default=[25, 2500])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--cpu", action="store_true", help="count processor time, for a busy machine")
    arguments = parser.parse_args()
    timed = partial(
        median_seconds, runs=arguments.runs, clock=cpu_seconds if arguments.cpu else time.perf_counter
    )
    for shots in arguments.shots:
        source = long_detection(shots, shots * FRAMES_A_SHOT, rate=NTSC_24, start_timecode=86400)
        print(
            f"\n{shots} shots; seconds\n{'format':<12} {'writing':>8} {'reading':>8} {'export':>8} {'kB':>8}"
        )
        with tempfile.TemporaryDirectory() as scratch:
            (timeline,) = write(source, Path(scratch, "source.otio")).paths
            for name in (name for name in FORMATS if name != "html"):
                output = Path(scratch, f"out.{name}")
                writing = timed(partial(write, source, output))
                reading = f"{timed(partial(load, output)):.2f}" if name in ("otio", "json", "csv") else ""
                size = sum(path.stat().st_size for path in Path(scratch).glob("out*"))
                whole = timed(partial(export, timeline, output))
                print(f"{name:<12} {writing:8.2f} {reading:>8} {whole:8.2f} {size / 1000:8.0f}")
                for path in Path(scratch).glob("out*"):
                    path.unlink()
