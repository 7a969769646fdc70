"""Measure an idle watcher over many finished files, then how soon it delivers a new one.

python -m benchmarks.watch_idle [--files 10000] [--idle-seconds 90] [--arrivals 5]
"""

import argparse
import tempfile
import time
from pathlib import Path

import psutil

from otio_shots.watcher.places import Places
from otio_shots.watcher.state import Record, State
from tests.commands import put, start, wait_until
from tests.videos import encode, shots

FILES_IN_A_FOLDER = 20


def cpu_seconds(process):
    return sum(sum(each.cpu_times()[:2]) for each in [process, *process.children(recursive=True)])


def run(folder, files, idle_seconds, arrivals):
    drop = folder / "drop"
    drop.mkdir()
    places = Places.of(drop, None, None)
    # Recorded as done rather than analysed; an idle watcher opens none of them.
    state = State(places)
    for number in range(files):
        name = f"card{number // FILES_IN_A_FOLDER}/{number}.mp4"
        (drop / name).parent.mkdir(exist_ok=True)
        (drop / name).touch()
        (drop / f"{name}.otio").touch()
        state.put(name, Record(places.stamp(name), "done"))
    state.save()
    clip = encode(folder / "clip.mp4", shots(25, 25))
    delays = []
    with start("watch", drop) as watcher:
        try:
            watcher.stderr.readline()
            time.sleep(min(idle_seconds, 5))
            process = psutil.Process(watcher.pid)
            before = cpu_seconds(process)
            time.sleep(idle_seconds)
            share = (cpu_seconds(process) - before) / idle_seconds
            for number in range(arrivals):
                put(clip, drop / f"new{number}.mp4")
                closed = time.monotonic()
                wait_until((drop / f"new{number}.mp4.otio").exists)
                delays.append(round(time.monotonic() - closed, 2))
                watcher.stderr.readline()
        finally:
            watcher.terminate()
        redone = watcher.stderr.readlines()
    return {
        "finished files": files,
        "idle, % of a core": round(100 * share, 2),
        "seconds from a copy's end to its timeline": delays,
        "timelines written": sum(path.stat().st_size > 0 for path in drop.rglob("*.otio")),
        "other messages": len(redone),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for option, default in {"files": 10_000, "idle-seconds": 90, "arrivals": 5}.items():
        parser.add_argument(f"--{option}", type=int, default=default)
    with tempfile.TemporaryDirectory() as scratch:
        for figure, value in run(Path(scratch), **vars(parser.parse_args())).items():
            print(f"{figure}: {value}")
