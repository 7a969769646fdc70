"""The time and memory of a whole process."""

import os
import subprocess
import sys
import time
from typing import NamedTuple

OTIO_SHOTS = [sys.executable, "-m", "otio_shots"]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(command: list[str]) -> Cost:
    """Linux only. Memory is the peak resident size."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {subprocess.list2cmdline(command)}")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)
