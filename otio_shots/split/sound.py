"""The samples that belong to a stretch of the picture, from every audio stream."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.stream import Discard

from otio_shots.media.facts import fraction
from otio_shots.media.frames import is_indexed
from otio_shots.values import Floats

# Containers round timestamps, Matroska to the millisecond, so a smaller step is neither gap nor overlap.
_JITTER_SECONDS = 0.01
# How far sound and picture may lie apart, in a file or around a reset of its clock.
_SLACK_SECONDS = 2
_QUEUED_PACKETS = 2000


class _Chunk(NamedTuple):
    seconds: Fraction | None
    samples: Floats


class Track:
    """One audio stream as samples, shape (samples, channels), counted from frame 0 of the picture."""

    def __init__(self, stream: AudioStream):
        self.stream = stream
        self.rate = stream.cctx.sample_rate
        self.layout = stream.cctx.layout
        self.chunks: deque[_Chunk] = deque()
        self._converter: tuple[object, av.AudioResampler] | None = None
        self._shift: Fraction | None = None
        self._expected: int | None = None

    def decode(self, packet: av.Packet[Any]) -> None:
        # A damaged packet leaves a gap, which is filled with silence.
        with suppress(av.FFmpegError):
            for frame in self.stream.decode(packet):
                seconds = None if frame.pts is None else frame.pts * fraction(self.stream.time_base)
                # Broadcasts change between stereo and 5.1 in mid-stream.
                form = (frame.format.name, frame.layout.name, frame.rate)
                if self._converter is None or self._converter[0] != form:
                    self._converter = form, av.AudioResampler("flt", self.layout, self.rate)
                for converted in self._converter[1].resample(frame):
                    samples = np.asarray(converted.to_ndarray(), np.float32)
                    self.chunks.append(_Chunk(seconds, samples.reshape(converted.samples, -1)))
                    seconds = None

    def forget(self) -> None:
        self.chunks.clear()
        self._expected = None

    def _place(self, chunk: _Chunk, now: int, shift: Fraction) -> tuple[int, Fraction] | None:
        """Return where the chunk starts and by which shift, or None while the picture's clock lags."""
        if chunk.seconds is None:
            return now if self._expected is None else self._expected, shift
        start = round((chunk.seconds + shift) * self.rate)
        if self._expected is None or self._shift is None:
            return start, shift
        if abs((chunk.seconds + self._shift) * self.rate - self._expected) <= _JITTER_SECONDS * self.rate:
            return self._expected, self._shift
        clock_was_reset = start < self._expected - self.rate // 4
        if clock_was_reset and now < self._expected + _SLACK_SECONDS * self.rate:
            return None
        return start, shift

    def take(self, start: int, end: int, shift: Fraction, more: Iterator[None]) -> Floats:
        """Return those samples, with silence where the stream has none. `more` decodes another packet."""
        taken = np.zeros((end - start, self.layout.nb_channels), np.float32)
        while self.chunks or any(self.chunks for _ in more):
            samples = self.chunks[0].samples
            placed = self._place(self.chunks[0], start, shift)
            if placed is None or placed[0] >= end:
                break
            first, last = placed[0], placed[0] + len(samples)
            if last > start:
                taken[max(first - start, 0) : last - start] = samples[max(start - first, 0) : end - first]
            if last > end:
                break
            self.chunks.popleft()
            self._expected, self._shift = last, placed[1]
        return taken


class Sound:
    """Reads a container of its own, so the way that the file is interleaved costs no buffered pictures."""

    def __init__(self, container: InputContainer):
        self._container = container
        self.tracks = [
            Track(stream)
            for stream in container.streams.audio
            if stream.cctx is not None and stream.cctx.layout.nb_channels and stream.cctx.sample_rate
        ]
        self._by_index = {track.stream.index: track for track in self.tracks}
        for stream in container.streams:
            if stream.index not in self._by_index:
                stream.discard = Discard.all
        self._packets = self._demuxed()
        self._reached = Fraction(0)

    def _demuxed(self) -> Iterator[av.Packet[Any]]:
        with suppress(av.FFmpegError):
            yield from self._container.demux([track.stream for track in self.tracks])

    def _more(self) -> Iterator[None]:
        # A stream that has ended must not draw the rest of the others into memory.
        while all(len(track.chunks) < _QUEUED_PACKETS for track in self.tracks):
            if (packet := next(self._packets, None)) is None:
                return
            if packet.stream is not None:
                self._by_index[packet.stream.index].decode(packet)
            yield

    def _skip_to(self, seconds: Fraction, shift: Fraction) -> None:
        if is_indexed(self._container) and seconds - self._reached > 5 * _SLACK_SECONDS:
            with suppress(av.FFmpegError):
                self._container.seek(int((seconds - shift - _SLACK_SECONDS) * av.time_base))
                self._packets = self._demuxed()
                for track in self.tracks:
                    track.forget()

    def between(self, start: Fraction, end: Fraction, shift: Fraction) -> list[Floats]:
        """Return each track's samples between two times, which count from frame 0 and only go forward.

        `shift` turns the source's clock into such times.
        """
        if self.tracks:
            self._skip_to(start, shift)
        self._reached = end
        return [
            track.take(round(start * track.rate), round(end * track.rate), shift, self._more())
            for track in self.tracks
        ]
