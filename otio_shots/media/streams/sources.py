"""What the streaming filter reads: a file, a file object, a pipe or a URL."""

import io
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from pathlib import Path
from threading import Event
from types import SimpleNamespace
from typing import IO, Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import av
from av.container import InputContainer

from otio_shots.errors import InputError
from otio_shots.media.container import open_file, safe_formats
from otio_shots.media.limits import DECODER_LIMITS
from otio_shots.media.streams.pipe import CHUNK_BYTES, Pipe
from otio_shots.media.streams.url import is_url, open_url, public_name

type SourceLike = str | os.PathLike[str] | IO[bytes]

URL_TIMEOUT_SECONDS, PIPE_TIMEOUT_SECONDS = 10, 30


class Source(ABC):
    """`name` is safe to show; `location` is what a timeline calls the source."""

    name: str
    location: str

    @abstractmethod
    def open(self) -> InputContainer: ...


def _is_described(container: InputContainer) -> bool:
    sizes = [stream.cctx.width for stream in container.streams.video if stream.cctx]
    return bool(sizes) and all(sizes) and all(s.cctx.sample_rate for s in container.streams.audio if s.cctx)


def _open_promptly(open_with: Callable[[dict[str, str]], InputContainer]) -> InputContainer:
    """FFmpeg may listen for five seconds before its first packet. Only a start between keyframes needs to."""
    container = open_with({"analyzeduration": "500000"})
    if _is_described(container):
        return container
    container.close()
    return open_with({"analyzeduration": "15000000", "probesize": "50000000"})


def _open_bytes(file: Any, probing: dict[str, str]) -> InputContainer:
    limits = {"protocol_whitelist": "none", "format_whitelist": safe_formats()}
    container: InputContainer = av.open(
        file, "r", options=DECODER_LIMITS, container_options=probing | limits, buffer_size=CHUNK_BYTES
    )
    return container


class FileSource(Source):
    def __init__(self, path: Path, rate: Fraction | None):
        self._path, self._rate = path, rate
        self.name, self.location = str(path), os.path.abspath(path)  # noqa: PTH100

    def open(self) -> InputContainer:
        return open_file(self._path, self._rate)


class SeekableSource(Source):
    def __init__(self, file: IO[bytes], name: str, location: str):
        # With no name, so that the contents alone decide the format.
        self._file = SimpleNamespace(read=file.read, seek=file.seek, tell=file.tell)
        self.name, self.location = name, location

    def open(self) -> InputContainer:
        try:
            return _open_bytes(self._file, {})
        except av.FFmpegError, OSError:
            raise InputError(f"{self.name}: not a video, or its index is missing or damaged") from None


class PipeSource(Source):
    def __init__(self, chunks: Iterator[bytes], name: str, timeout: float | None, closed: Event):
        self.pipe = Pipe(chunks, timeout or PIPE_TIMEOUT_SECONDS, closed)
        self.name = self.location = name

    def open(self) -> InputContainer:
        def from_the_start(probing: dict[str, str]) -> InputContainer:
            self.pipe.rewind()
            return _open_bytes(self.pipe, probing)

        self.pipe.start()
        try:
            return _open_promptly(from_the_start)
        except av.FFmpegError:
            raise self.unreadable() from None
        finally:
            self.pipe.forget()

    def unreadable(self) -> InputError:
        reason = self.pipe.error or "not a video that can be read from a pipe, such as MPEG-TS or Matroska"
        return InputError(f"{self.name}: {reason}")


class UrlSource(Source):
    def __init__(self, url: str, timeout: float | None):
        self._url = url
        self.timeout = timeout or URL_TIMEOUT_SECONDS
        self.name = self.location = public_name(url)

    def open(self) -> InputContainer:
        return _open_promptly(partial(open_url, self._url, self.timeout))


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    # A buffered `read` would wait for a whole chunk.
    return iter(partial(getattr(file, "read1", file.read), CHUNK_BYTES), b"")


def _named_pipe(path: Path) -> Iterator[bytes]:
    with path.open("rb", buffering=0) as file:
        yield from _chunks(file)


def _standard_input() -> IO[bytes]:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("standard input: no video is piped to it")
    # Unbuffered, because Python aborts at exit if a thread is still waiting in the buffered one.
    return getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)


def source_of(source: SourceLike, timeout: float | None, closed: Event, rate: Fraction | None) -> Source:
    """Tell the kinds apart. A file that exists is never taken for a URL. `rate` is for an image sequence."""
    if isinstance(source, str | os.PathLike) and source != "-":
        text = os.fspath(source)
        if is_url(text) and not os.path.exists(text):  # noqa: PTH110
            if not text.lower().startswith("file:"):
                return UrlSource(text, timeout)
            text = url2pathname(urlsplit(text).path)
        path = Path(text)
        with suppress(OSError):
            if path.is_fifo():
                return PipeSource(_named_pipe(path), text, timeout, closed)
        return FileSource(path, rate)
    if isinstance(source, str) or source is getattr(sys.stdin, "buffer", None):
        file, name, location = _standard_input(), "standard input", "standard input"
    elif isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        raise InputError(f"{type(source).__name__}: give a path, a URL or a file that is open in binary mode")
    else:
        file, name = source, getattr(source, "name", "")
        on_disk = isinstance(name, str) and os.path.isfile(name)  # noqa: PTH113
        name, location = (name, os.path.abspath(name)) if on_disk else ("file object",) * 2  # noqa: PTH100
    if hasattr(file, "seekable") and file.seekable() and file.tell() == 0:
        return SeekableSource(file, name, location)
    return PipeSource(_chunks(file), name, timeout, closed)
