"""A source as one run of video packets, however often it has to be opened again."""

import math
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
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
from otio_shots.media.streams.record import Recorder
from otio_shots.media.streams.rejoin import Replays, from_keyframe
from otio_shots.media.streams.sources import PipeSource, Source, UrlSource
from otio_shots.media.streams.splice import Packet, Splicer
from otio_shots.media.streams.url import CLOSED, cause

_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 0.25, 16


def _sounds(container: InputContainer, video: VideoStream) -> list[AudioStream]:
    """Return the sound of the video's programme, among those of a multiplex or a playlist."""
    own = next((program.streams for program in container.programs if video in program.streams), None)
    return [s for s in container.streams.audio if s.cctx and s.cctx.sample_rate and (own is None or s in own)]


def _has_an_end(container: InputContainer) -> bool:
    return bool(container.duration or (container.format.name != "hls" and (container.size or 0) > 0))


class Feed:
    """Reads the open `container`, and then new connections for as long as `reconnect` seconds bring one.

    `on_retry` hears why the source is gone and the number of the next attempt. `heard` is when video last
    came. `failure` says why the packets ended, unless the source did.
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
        self.heard = time.monotonic()
        self.failure: str | None = None

    def close(self) -> None:
        self._container.close()

    def packets(self) -> Generator[Packet]:
        """Yield the video, with an empty packet after each connection. Record it, and its sound."""
        yield from self._connection(first=True)
        while self.endless and isinstance(self._source, UrlSource) and not self._stopping.is_set():
            yield av.Packet()
            if self._playlist_is_closed() or not (yield from self._reconnected()):
                return

    def _playlist_is_closed(self) -> bool:
        """FFmpeg ends a playlist that has stalled just as it ends one that is complete."""
        if self._format != "hls":
            return False
        with suppress(InputError), self._source.open() as playlist:
            if not self.failure and _has_an_end(playlist):
                return True
        self.failure = self.failure or "the playlist stopped growing"
        return False

    def _attempts(self) -> Iterator[int]:
        """Count the attempts that the time allows, at intervals that double."""
        deadline, interval = time.monotonic() + self.reconnect, _FIRST_WAIT_SECONDS
        for attempt in count(1):
            due = min(time.monotonic() + interval, deadline)
            if time.monotonic() >= deadline or self._stopping.is_set():
                return
            yield attempt
            self._stopping.wait(due - time.monotonic())
            interval = min(2 * interval, _LONGEST_WAIT_SECONDS)

    def _reconnected(self) -> Generator[Packet, None, bool]:
        """Try until a connection brings video, and yield that. Return False if none does."""
        heard, failure = self.heard, self.failure
        reason = failure or CLOSED
        self._stopping.wait(min(_FIRST_WAIT_SECONDS, self.reconnect))
        for attempt in self._attempts():
            self.close()
            self._on_retry(reason, attempt)
            try:
                self._container = self._source.open()
                if _has_an_end(self._container):
                    break
                yield from self._connection(first=False)
            except InputError as error:
                reason = str(error).removeprefix(f"{self._source.name}: ")
                continue
            if self.heard != heard:
                return True
            if self._replays.from_the_start and self.failure in (None, CLOSED) and self._format != "hls":
                # The same again, and no more: a file that is served with no length.
                self.failure = None
                return False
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
        packets = dropwhile(lambda packet: packet.stream is not video, packets)
        for packet in self.splicer.splice(packets, video, self.heard):
            if packet.stream is video:
                self.heard = time.monotonic()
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
        self.failure, seen = None, time.monotonic()
        # A playlist is silent between its segments.
        steady = self.endless and self._format not in ("hls", "dash")
        patience = self._source.timeout if steady and isinstance(self._source, UrlSource) else math.inf
        try:
            # Sound is read even if it is not recorded, so that a stop is seen while the video pauses.
            for packet in self._container.demux(tuple(wanted)):
                if self._stopping.is_set():
                    return
                is_video = packet.stream is video
                if packet.size and (is_video or self._recorder):
                    yield packet
                if is_video:
                    seen = time.monotonic()
                elif time.monotonic() - seen > patience:
                    self.failure = "the picture stopped"
                    return
        except av.FFmpegError as error:
            self.failure = cause(error, self._source.name)
        if isinstance(self._source, PipeSource) and self._source.pipe.error:
            self.failure = str(self._source.pipe.error)
