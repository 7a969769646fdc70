"""The program of a job process: jobs in on standard input, progress and results out on standard output."""

import _thread
import os
import pickle
import signal
import sys
import threading
import time
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, BinaryIO

from otio_shots.batch.attempt import Failure, attempt

READY = "ready"
# Long enough to remove a temporary file.
_GRACE_SECONDS = 2


def send(pipe: Any, message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def relay(pipe: BinaryIO, messages: SimpleQueue[Any]) -> None:
    """Queue what the other process sends, and None once it has gone."""
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(pipe))
    messages.put(None)


def _serve(requests: SimpleQueue[Any], replies: BinaryIO) -> None:
    # A broken installation must not pass for a file that crashes the decoder.
    import otio_shots.exports.write
    import otio_shots.pipeline  # noqa: F401

    send(replies, READY)
    for job, size in iter(requests.get, None):
        try:
            result = attempt(job, lambda frames: send(replies, frames), size)
        except Exception as error:
            result = Failure(f"{job.video}: could not be analysed: {error!r}")
        send(replies, result)


def _end_with_parent(pipe: BinaryIO, requests: SimpleQueue[Any]) -> None:
    relay(pipe, requests)
    # At once: a write begun later could leave a temporary file that the next watcher has not seen.
    _thread.interrupt_main(signal.SIGTERM)
    time.sleep(_GRACE_SECONDS)
    os._exit(1)


def _main() -> None:
    # Ctrl-C reaches every process of the terminal; the parent decides what stops.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    # A library that prints must not corrupt the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    # On Windows, loading a library can block for as long as a thread waits on standard input.
    pipe = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    requests: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_end_with_parent, args=(pipe, requests), daemon=True).start()
    with suppress(OSError, SystemExit):
        _serve(requests, replies)
    os._exit(1)


if __name__ == "__main__":
    _main()
