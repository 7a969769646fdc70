"""Bytes that come when they come, read so that a stall or a stop need not wait for them."""

import errno
import os
import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from queue import Empty, Full, Queue
from threading import Event, Thread

CHUNK_BYTES = 1 << 16
POLL_SECONDS = 0.1


def is_closed_pipe(error: Exception) -> bool:
    """Tell whether a write failed because its reader has gone. Windows calls that an invalid argument."""
    return getattr(error, "errno", None) in (errno.EPIPE, errno.EINVAL if os.name == "nt" else errno.EPIPE)


def put_unless[T](closed: Event, queue: Queue[T], item: T) -> bool:
    """Wait for room in the queue, for as long as someone may still read it."""
    while not closed.is_set():
        with suppress(Full):
            queue.put(item, timeout=POLL_SECONDS)
            return True
    return False


class Pipe:
    """A file for FFmpeg that ends early once `closed` is set, or after `timeout` seconds with no data.

    `error` then holds what went wrong, if anything. Nothing is read before `start`.
    `tee` is given each byte once, as it is read.
    """

    def __init__(self, chunks: Iterable[bytes], timeout: float, closed: Event):
        self._timeout, self._closed = timeout, closed
        self._arrived: Queue[bytes | Exception] = Queue(16)
        self._unread: deque[bytes] = deque()
        self._history: list[bytes] | None = []
        self._ended = False
        self.error: Exception | None = None
        self.tee: Callable[[bytes], None] | None = None
        self.start = Thread(target=self._receive, args=[chunks], name="otio-shots pipe", daemon=True).start

    def _receive(self, chunks: Iterable[bytes]) -> None:
        last: bytes | Exception = b""
        try:
            for chunk in chunks:
                if not put_unless(self._closed, self._arrived, chunk):
                    return
        except Exception as error:
            last = error
        put_unless(self._closed, self._arrived, last)

    def _next_chunk(self) -> bytes:
        deadline = time.monotonic() + self._timeout
        while not self._ended and not self._closed.is_set():
            try:
                chunk = self._arrived.get(timeout=POLL_SECONDS)
            except Empty:
                if time.monotonic() < deadline:
                    continue
                chunk = TimeoutError(f"nothing arrived for {self._timeout:g} seconds")
            if isinstance(chunk, Exception):
                self.error, chunk = chunk, b""
            self._ended = not chunk
            if self._history is not None:
                self._history.append(chunk)
            if self.tee:
                self.tee(chunk)
            return chunk
        return b""

    def read(self, size: int, /) -> bytes:
        chunk = self._unread.popleft() if self._unread else self._next_chunk()
        if len(chunk) > size:
            self._unread.appendleft(chunk[size:])
        return chunk[:size]

    def rewind(self) -> None:
        """Start again at the first byte. This works until `forget` is called."""
        self._unread = deque(self._history or ())

    def forget(self) -> None:
        self._history = None
