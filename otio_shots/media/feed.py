"""A source as one run of video packets, however often it has to be opened again."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from itertools import count, dropwhile
from threading import Event

import av
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.stream import Discard
from av.video.stream import VideoStream

from otio_shots.errors import InputError
from otio_shots.media.clock import transport_wrap
from otio_shots.media.container import main_video_stream
from otio_shots.media.record import Recorder
from otio_shots.media.rejoin import Replays, from_keyframe
from otio_shots.media.sources import PipeSource, Source, UrlSource
from otio_shots.media.splice import Packet, Splicer
from otio_shots.media.url import cause

_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 0.25, 16


def _sounds(container: InputContainer, video: VideoStream) -> list[AudioStream]:
    """Return the sound of the video's programme, among those of a multiplex or a playlist."""
    own = next((program.streams for program in container.programs if video in program.streams), None)
    return [s for s in container.streams.audio if s.cctx and s.cctx.sample_rate and (own is None or s in own)]


def _has_an_end(container: InputContainer) -> bool:
    return bool(container.duration or (container.format.name != "hls" and (container.size or 0) > 0))


class Feed:
    """Reads the open `container`, and then new connections for as long as `reconnect` seconds bring one.

    `on_retry` hears why the source is gone and the number of the next attempt. `outages` holds the seconds
    that each reconnection took, and `heard` is when video last came. `failure` says why the packets ended,
    unless the source did.
    """

    def __init__(
        self,
        source: Source,
        container: InputContainer,
        recorder: Recorder | None,
        stopping: Event,
        on_retry: Callable[[str, int], None],
    ):
        self._source, self._container, self._recorder = source, container, recorder
        self._stopping, self._on_retry = stopping, on_retry
        self._format = container.format.name
        self.endless = isinstance(source, UrlSource | PipeSource) and not _has_an_end(container)
        live = self.endless or bool(transport_wrap(self._format))
        self.splicer = Splicer(main_video_stream(container, source.name), live=live)
        self._replays = Replays()
        self.reconnect = 0.0
        self.outages: deque[float] = deque()
        self.heard = time.monotonic()
        self.failure: str | None = None

    def close(self) -> None:
        self._container.close()

    def packets(self) -> Generator[Packet, None, None]:
        """Yield the video, with an empty packet after each connection. Record it, and its sound."""
        yield from self._connection(first=True)
        while self.reconnect and self.endless and isinstance(self._source, UrlSource):
            yield av.Packet()
            if not (yield from self._reconnected()):
                return

    def _reconnected(self) -> Generator[Packet, None, bool]:
        """Try until a connection brings video, and yield that. Return False if none does."""
        heard, lost, failure = self.heard, time.monotonic(), self.failure
        reason, wait, began = failure or "the source closed the connection", _FIRST_WAIT_SECONDS, lost
        for attempt in count(1):
            self.close()
            pause = max(min(began + wait, lost + self.reconnect) - time.monotonic(), 0)
            if self._stopping.is_set() or time.monotonic() >= lost + self.reconnect:
                break
            self._on_retry(reason, attempt)
            if self._stopping.wait(pause):
                break
            wait, began = min(2 * wait, _LONGEST_WAIT_SECONDS), time.monotonic()
            try:
                self._container = self._source.open()
                if _has_an_end(self._container):
                    # A playlist that has been closed.
                    failure = None
                    break
                yield from self._connection(first=False)
            except InputError as error:
                reason = str(error).removeprefix(f"{self._source.name}: ")
                continue
            if self.heard != heard:
                return True
            if self._replays.found and not self.failure:
                # A file that is served with no length.
                failure = None
                break
        self.failure = failure
        return False

    def _connection(self, *, first: bool) -> Iterator[Packet]:
        video, recorder = main_video_stream(self._container, self._source.name), self._recorder
        sounds = _sounds(self._container, video)
        if recorder:
            recorder.connect(video, sounds)
        packets = self._demuxed(video, sounds)
        if self._source.name.startswith("http") and self.endless:
            packets = self._replays.skipped(packets, video)
        if recorder or not first:
            packets = from_keyframe(packets, video)
        for packet in self.splicer.splice(
            dropwhile(lambda packet: packet.stream is not video, packets), video
        ):
            if packet.stream is video:
                if not first:
                    self.outages.append(time.monotonic() - self.heard)
                first, self.heard = True, time.monotonic()
                packet = recorder.prepared(packet) if recorder else packet
            try:
                if packet.stream is video:
                    yield packet
            finally:
                # Writing changes a packet, so the decoder has it first.
                if recorder:
                    recorder.write(packet)

    def _demuxed(self, video: VideoStream, sounds: list[AudioStream]) -> Iterator[Packet]:
        wanted = [video, *sounds]
        for stream in self._container.streams:
            # Or a playlist would have all its variants fetched.
            stream.discard = Discard.default if stream in wanted else Discard.all
        self.failure = None
        try:
            # Sound is read even if it is not recorded, so that a stop is seen while the video pauses.
            for packet in self._container.demux(wanted):
                if self._stopping.is_set():
                    return
                if packet.size and (self._recorder or packet.stream is video):
                    yield packet
            if self._format == "hls" and self.endless:
                self.failure = "the playlist stopped growing"
        except av.FFmpegError as error:
            self.failure = cause(error)
        if isinstance(self._source, PipeSource) and self._source.pipe.error:
            self.failure = str(self._source.pipe.error)
