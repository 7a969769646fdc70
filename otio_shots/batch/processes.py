"""Running jobs in long-lived processes, so that a file that crashes or hangs the decoder costs only itself.

`multiprocessing` does not serve: one death fails every job of its pool, and a Dask worker may not use it.
"""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

from otio_shots.batch import child
from otio_shots.batch.attempt import Failure, Frames, Report, Result
from otio_shots.batch.leftovers import remove_leftovers
from otio_shots.job import Job

STALL_SECONDS = 600
# The cores are shared out by file, and idle library threads would spin on them.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")


class _Process:
    def __init__(self) -> None:
        # -P keeps the current folder, where anyone may drop files, off the import path.
        self._popen = subprocess.Popen(
            [sys.executable, "-P", "-m", child.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=_ONE_THREAD | dict(os.environ) | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        self._replies: SimpleQueue[Any] = SimpleQueue()
        threading.Thread(target=child.relay, args=(self._popen.stdout, self._replies), daemon=True).start()
        self.ready = False

    def run(self, job: Job, report: Report, size: int | None) -> Result | None:
        """Return None if the process dies, and raise `Empty` if it stalls."""
        with suppress(OSError, ValueError):
            child.send(self._popen.stdin, (job, size))
        while True:
            reply: Result | Frames | str | None = self._replies.get(timeout=STALL_SECONDS)
            if isinstance(reply, Frames):
                report(reply)
            elif isinstance(reply, str):
                self.ready = True
            else:
                return reply

    def is_alive(self) -> bool:
        return self._popen.poll() is None

    def kill(self) -> int:
        self._popen.kill()
        with suppress(OSError):
            assert self._popen.stdin
            self._popen.stdin.close()
        return self._popen.wait()


class Processes:
    """Lends a process to each thread that calls `run`, and starts one only when none is idle."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Process] = []
        self._all: set[_Process] = set()
        self._closed = False

    def _borrow(self) -> _Process:
        with self._lock:
            if self._closed:
                raise ChildProcessError("stopped")
            # One that died while idle says nothing about the next file.
            for dead in [idle for idle in self._idle if not idle.is_alive()]:
                self._idle.remove(dead)
                self._all.remove(dead)
                dead.kill()
            process = self._idle.pop() if self._idle else _Process()
            self._all.add(process)
            return process

    def _bury(self, process: _Process, job: Job) -> int:
        with self._lock:
            self._all.discard(process)
        status = process.kill()
        remove_leftovers({output.parent for output in job.outputs})
        return status

    def run(self, job: Job, report: Report, size: int | None = None) -> Result:
        # One death may be the work of an operator or of a lack of memory; a second is the file's.
        for _ in range(2):
            try:
                process = self._borrow()
            except OSError as error:
                return Failure(f"{job.video}: no process could be started for it: {error}", passing=True)
            try:
                result = process.run(job, report, size)
            except Empty:
                self._bury(process, job)
                return Failure(f"{job.video}: the decoder made no progress for {STALL_SECONDS} seconds")
            if result is not None:
                with self._lock:
                    self._idle.append(process)
                return result
            status = self._bury(process, job)
        if not process.ready:
            return Failure(f"{job.video}: its process ended as it started (status {status})", passing=True)
        return Failure(f"{job.video}: crashed the decoder (status {status})")

    def close(self) -> None:
        """End every process now. Each `run` in progress then clears up and returns."""
        with self._lock:
            self._closed = True
            processes = list(self._all)
        for process in processes:
            process.kill()
