"""Drop files in every way while the watcher is killed at random, then check each outcome.

A kill takes the watcher alone, or its job processes too. It needs Linux and rsync.

python -m benchmarks.watch_kills [--files 200] [--bad 10] [--kills 20] [--seed 0]
"""

import argparse
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from tests.commands import faults, files_in, put, shot_starts, start, wait_until
from tests.videos import encode, ffmpeg, shots

SECONDS_BETWEEN_KILLS = (0.5, 7)
# Longer than the watcher waits for a file to be still.
PAUSE_SECONDS = 4


def in_pieces(source, target, pieces, pause):
    data = source.read_bytes()
    size = -(-len(data) // pieces // 188) * 188
    with target.open("wb", 0) as copy:
        for offset in range(0, len(data), size):
            time.sleep(pause if offset else 0)
            copy.write(data[offset : offset + size])


def moved(source, target):
    put(source, source.parent / "staging" / target.name).rename(target)


def in_a_moved_folder(source, target):
    put(source, source.parent / "staging" / target.parent.name / target.name).parent.rename(target.parent)


def appended(source, target):
    """Pause with the file closed, as a copy over a share seems to."""
    target.write_bytes(source.read_bytes()[: source.stat().st_size // 2])
    time.sleep(PAUSE_SECONDS)
    with target.open("ab") as copy:
        copy.write(source.read_bytes()[copy.tell() :])


WAYS = {
    "copied": shutil.copy2,
    "slow": lambda source, target: in_pieces(source, target, 10, 0.3),
    "paused": lambda source, target: in_pieces(source, target, 2, PAUSE_SECONDS),
    "appended": appended,
    "rsync": lambda source, target: subprocess.run(["rsync", "-t", source, target], check=True),
    "moved": moved,
    "folder": in_a_moved_folder,
}


def make_sources(folder):
    """Return good videos with their shots' starts, and bad ones with their status and reason."""
    good = []
    for first, suffix in enumerate(("mp4", "ts", "mkv", "mov"), 20):
        good.append((encode(folder / f"good.{suffix}", shots(first, 25, 20)), [0, first, first + 25]))
    whole = ffmpeg("-i", good[0][0], "-c", "copy", "-movflags", "+faststart", folder / "truncated.mp4")
    whole.write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    (folder / "text.mp4").write_text("no picture\n" * 500)
    bad = [
        (put(good[0][0], folder / "crash.mp4"), ("failed", "crashed the decoder")),
        (whole, ("damaged", "ends early")),
        (folder / "text.mp4", ("failed", "not a video")),
        (ffmpeg("-f", "lavfi", "-i", "sine=d=1", folder / "audio.mp4"), ("failed", "only audio")),
    ]
    return good, bad


def check(expected, listed, out):
    problems, outputs = [], set()
    for name, wanted in expected.items():
        status, reason = listed[name]
        if isinstance(wanted, list):
            right = status == "done" and shot_starts(out / f"{name}.otio") == wanted
            right = right and "Damaged" not in (out / f"{name}.otio").read_text()
        else:
            right = status == wanted[0] and wanted[1] in reason
        if status != "failed":
            outputs.add(f"{name}.otio")
        if not right:
            problems.append(f"{name} is {status} ({reason}), and should be {wanted}")
    written = {name for name in files_in(out) if not name.endswith((".db", ".db.lock"))}
    return problems + [f"{name} is missing or left over" for name in sorted(written ^ outputs)]


def run(folder, files, bad, kills, seed=0):
    """Return what went wrong."""
    chance = random.Random(seed)
    drop, out = folder / "drop", folder / "out"
    good_sources, bad_sources = make_sources(folder)
    lives = [chance.uniform(*SECONDS_BETWEEN_KILLS) for _ in range(kills)]
    arrivals, expected = [], {}
    for number in range(files):
        sources = bad_sources if number < bad else good_sources
        source, wanted = sources[number % len(sources)]
        way = list(WAYS)[number % len(WAYS)]
        name = f"{way}/{f'{number}/' if way == 'folder' else ''}{source.stem}{number}{source.suffix}"
        (drop / way).mkdir(parents=True, exist_ok=True)
        arrivals.append((chance.uniform(0, sum(lives)), WAYS[way], source, drop / name))
        expected[name] = wanted

    def arrive(delay, way, source, target):
        time.sleep(delay)
        way(source, target)

    def listing():
        lines = start(*command, "--status", "--json", stdout=subprocess.PIPE).communicate()[0].splitlines()
        listed = {row["video"]: (row["status"], row["reason"]) for row in map(json.loads, lines)}
        time.sleep(1)
        return all(status != "pending" for status, _ in listed.values()) and listed

    kills_at_work = 0
    command, crashing = ("watch", drop, "--output-dir", out), [faults(folder)]
    with ThreadPoolExecutor(files) as copiers, (folder / "log").open("w") as log:
        copies = [copiers.submit(arrive, *arrival) for arrival in arrivals]
        for life, seconds in enumerate(lives):
            with start(*command, import_path=crashing, stderr=log, start_new_session=True) as watcher:
                watcher_process = psutil.Process(watcher.pid)
                # Every other kill is timed from the first job, so that a slow machine cannot dodge them all.
                deadline = time.monotonic() + 2 * seconds * (life % 2)
                while time.monotonic() < deadline and not watcher_process.children():
                    time.sleep(0.05)
                time.sleep(seconds)
                kills_at_work += bool(watcher_process.children())
                chance.choice([os.kill, os.killpg])(watcher.pid, signal.SIGKILL)
        with start(*command, import_path=crashing, stderr=log) as watcher:
            try:
                for copy in copies:
                    copy.result()
                listed = wait_until(listing, seconds=90 + 2 * files)
            finally:
                watcher.terminate()
    lines = (folder / "log").read_text().splitlines()
    # Only a copy that was closed during its pause may have been taken for whole, and must then be redone.
    early = [
        line for line in lines if "/good" in line and ": 3 shots" not in line and "/appended/" not in line
    ]
    crashes = [line for line in lines if "Traceback" in line]
    redone = [
        line
        for line, count in Counter(lines).items()
        if count > 1 and "/good" in line and "/appended/" not in line
    ]
    print(f"{kills_at_work} of {kills} kills came after job processes had started")
    print(f"listed: {dict(Counter(status for status, _ in listed.values()))}")
    return check(expected, listed, out) + [f"logged: {line}" for line in early + crashes + redone]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for option, default in {"files": 200, "bad": 10, "kills": 20, "seed": 0}.items():
        parser.add_argument(f"--{option}", type=int, default=default)
    sizes = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as scratch:
        problems = run(Path(scratch), **sizes)
    print(*problems, f"{sizes}: {len(problems)} problems", sep="\n")
    sys.exit(bool(problems))
