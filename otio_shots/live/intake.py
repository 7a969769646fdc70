"""The thread that waits on the source, decodes and records, so that the stream itself never blocks."""

import time
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from queue import Empty, Queue
from threading import Event, Thread
from typing import NamedTuple

from otio_shots.errors import InputError, OutputError
from otio_shots.live.events import Notice, gap
from otio_shots.media.images import ImageSequence
from otio_shots.media.reader import ENDS_EARLY, VideoReader
from otio_shots.media.streams.feed import Feed
from otio_shots.media.streams.pipe import POLL_SECONDS, put_unless
from otio_shots.media.streams.record import Recorder
from otio_shots.media.streams.sources import PipeSource, Source, UrlSource
from otio_shots.options import Options
from otio_shots.shots.finder import FILE_BLOCK
from otio_shots.values import Damage, Media, Thumbnail

# Frames that come within this time of each other are analysed together.
_GATHERING_SECONDS = 0.05
_PATIENCE_AFTER_STOP_SECONDS = 1
# Beyond the source's own timeouts. HLS may rightly be silent for a few segments.
_PATIENCE_SECONDS = 45


class Opened(NamedTuple):
    media: Media
    start: int


type Arrival = Opened | Thumbnail | Damage | Notice


class Intake:
    """Once `batch` returns None, `error` holds what the thread raised, if anything."""

    def __init__(
        self, source: Source, options: Options, recorder: Recorder | None, reconnect: float, stopping: Event
    ):
        self._source, self._options, self._reconnect, self._stopping = source, options, reconnect, stopping
        self._recorder = recorder
        self._arrivals: Queue[Arrival | None] = Queue(2 * FILE_BLOCK)
        self._deserted = Event()
        self._feed: Feed | None = None
        self._reader: VideoReader | None = None
        self._frame = self._damage_sent = 0
        self.failure: str | None = None
        self.error: Exception | None = None

    def start(self) -> None:
        Thread(target=self._work, name="otio-shots intake", daemon=True).start()
        self._idle_since = time.monotonic()

    def batch(self) -> list[Arrival] | None:
        """Return what arrives within a moment, which may be nothing; None once no more will."""
        if self._deserted.is_set():
            return None
        batch = self._gather()
        if batch:
            self._idle_since = time.monotonic()
        if batch[-1] is None if batch else self._is_stuck():
            self._deserted.set()
            self._close_recording()
        return [arrival for arrival in batch if arrival is not None]

    def close(self) -> None:
        self._stopping.set()
        self._deserted.set()

    def _close_recording(self) -> None:
        try:
            if self._recorder:
                self._recorder.close()
        except OutputError as error:
            self.error = self.error or error

    def _gather(self) -> list[Arrival | None]:
        batch: list[Arrival | None] = []
        with suppress(Empty):
            batch.append(self._arrivals.get(timeout=POLL_SECONDS))
            deadline = time.monotonic() + _GATHERING_SECONDS
            while batch[-1] is not None and len(batch) < FILE_BLOCK:
                batch.append(self._arrivals.get(timeout=max(deadline - time.monotonic(), 0)))
        return batch

    def _is_stuck(self) -> bool:
        """FFmpeg cannot be interrupted while it waits for a network, so the thread may have to be left."""
        silence = time.monotonic() - max(self._idle_since, self._feed.heard if self._feed else 0)
        if self._stopping.is_set():
            return silence > _PATIENCE_AFTER_STOP_SECONDS
        source = self._source
        if (
            isinstance(source, UrlSource)
            and silence > 2 * source.timeout + self._reconnect + _PATIENCE_SECONDS
        ):
            self.failure = f"no video arrived for {silence:.0f} seconds"
            return True
        return False

    def ending(self) -> tuple[int, int, list[Damage]]:
        """Return the end of the range, the length of the media, and the damage that has not been sent."""
        reader, feed = self._reader, self._feed
        if reader is None:
            return 0, 0, []
        reader.cut_short()
        recorded = feed.splicer.frames if feed and self._recorder else 0
        # The decoder of a thread that was left behind still holds the last few frames.
        end = max(reader.end, 0 if self._options.end else recorded)
        damage, stopped = reader.damage[self._damage_sent :], self._stopping.is_set()
        if stopped or self.failure:
            damage = [each for each in damage if each.reason != ENDS_EARLY]
        if self.failure and not stopped:
            damage.append(Damage(end, end + 1, f"the source was lost: {self.failure}"))
        return end, recorded or reader.media.frames, damage

    def _send(self, arrival: Arrival | None) -> None:
        put_unless(self._deserted, self._arrivals, arrival)

    def _work(self) -> None:
        try:
            with ExitStack() as stack:
                self._read(stack)
        except Exception as error:
            self.error = error
        self._close_recording()
        self._send(None)

    def _read(self, stack: ExitStack) -> None:
        source, recorder, packets = self._source, self._recorder, None
        container = stack.enter_context(source.open())
        if recorder and isinstance(container, ImageSequence):
            raise InputError(f"{source.name}: an image sequence cannot be recorded")
        if recorder or isinstance(source, PipeSource | UrlSource):
            feed = Feed(source, container, recorder, self._stopping, self._on_retry)
            self._feed = stack.enter_context(closing(feed))
            packets = stack.enter_context(closing(feed.packets()))
        try:
            reader = VideoReader(
                container, source.name, self._options, packets=packets, on_frame=self._on_frame
            )
        except InputError:
            if isinstance(source, PipeSource) and "mp4" in container.format.name:
                raise source.unreadable() from None
            if self._feed and self._feed.failure:
                raise InputError(f"{source.name}: no frame came: {self._feed.failure}") from None
            raise
        media = replace(reader.media, path=source.location)
        if self._feed:
            self._feed.splicer.rate, self._feed.reconnect = media.rate, self._reconnect
            media = replace(media, frames=0)
        self._reader = reader
        self._send(Opened(recorder.describe(media) if recorder else media, reader.start))
        for thumbnail in reader.thumbnails():
            for damage in reader.damage[self._damage_sent :]:
                self._damage_sent += 1
                self._send(damage)
            self._send(thumbnail)
            # A feed ends by itself, so that the decoder gives up all that was recorded.
            if self._stopping.is_set() and not self._feed:
                break
        self.failure = self._feed.failure if self._feed else None

    def _on_frame(self, frame: int, pts: int | None, jump_seconds: float | None) -> None:
        self._frame, feed = frame + 1, self._feed
        gaps: list[Arrival] = [] if jump_seconds is None else [gap(frame, "timestamps", jump_seconds)]
        while feed and feed.splicer.joins and (pts is None or feed.splicer.joins[0].pts <= pts):
            join = feed.splicer.joins.popleft()
            gaps.append(gap(frame, "reconnected" if join.reconnected else "timestamps", join.seconds))
            if join.reconnected:
                lost = f"the source was lost for {join.seconds:.1f} seconds before this frame"
                gaps.append(Damage(frame, frame + 1, lost))
        if self._reader and self._reader.span.holds(frame):
            for arrival in gaps:
                self._send(arrival)

    def _on_retry(self, reason: str, attempt: int) -> None:
        self._send(Notice("reconnecting", self._frame, {"reason": reason, "attempt": attempt}))
