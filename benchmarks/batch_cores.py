"""Time a batch of short clips on one core and on two. It needs Linux, to confine the command to them.

python -m benchmarks.batch_cores [--clips 100] [--runs 3] [--video FILE]
"""

import argparse
import os
import statistics
import tempfile
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

from tests.commands import put, start
from tests.videos import encode, shots


def make_clips(folder, count, video=None, size=(256, 144)):
    """Without `video`, the clips last four seconds."""
    video = video or encode(folder / ".clip.mp4", shots(30, 40, 30, size=size))
    put(video, *(folder / f"{number}{video.suffix}" for number in range(count)))


def processes_started(folder, jobs):
    seen = set()
    with start("detect", folder, "--quiet", "--jobs", jobs) as batch:
        while batch.poll() is None:
            with suppress(psutil.Error):
                seen.update(child.pid for child in psutil.Process(batch.pid).children())
            time.sleep(0.02)
    assert batch.returncode == 0
    return len(seen)


def seconds_on(cores, folder):
    began = time.perf_counter()
    confine = partial(os.sched_setaffinity, 0, sorted(os.sched_getaffinity(0))[:cores])
    assert start("detect", folder, "--quiet", stderr=None, preexec_fn=confine).wait() == 0
    return time.perf_counter() - began


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clips", type=int, default=100)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--video", type=Path, help="the clip to copy, in place of a drawn 640x360 one")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        make_clips(Path(scratch), arguments.clips, arguments.video, (640, 360))
        print(f"{arguments.clips} clips, {processes_started(scratch, 2)} job processes")
        runs = [[seconds_on(cores, scratch) for cores in (1, 2)] for _ in range(arguments.runs)]
    one, two = map(statistics.median, zip(*runs, strict=True))
    print(f"1 core: {one:.2f} s; 2 cores: {two:.2f} s; {one / two:.2f} times as fast")
