"""Writing clips, one after another, in one pass over the source."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain
from pathlib import Path
from typing import Any

import av
from av.audio.stream import AudioStream
from av.container import OutputContainer

from otio_shots.errors import OutputError
from otio_shots.media.facts import fraction
from otio_shots.media.frames import FrameReader, Shown
from otio_shots.outputs import replacing
from otio_shots.split.encoding import Encoding, PictureEncoder, add_sound_stream
from otio_shots.split.sound import Sound
from otio_shots.timecode import format_timecode
from otio_shots.values import Media

_FEWEST_TICKS_A_SECOND = 10_000
_SOUND_BLOCK_SECONDS = Fraction(1, 4)


def _ticks_a_second(rate: Fraction) -> int:
    """A whole number of ticks to a frame, and enough of them to keep the timing of a variable rate."""
    return rate.numerator * math.ceil(_FEWEST_TICKS_A_SECOND / rate.numerator)


class _Clip:
    """One open clip. Times count from frame 0 of the source."""

    def __init__(self, output: OutputContainer, writer: ClipWriter, start: int, first: Shown[Any]):
        self._output, self._writer = output, writer
        media, source = writer.media, writer.reader.stream
        self._start = self._sound_reached = first.seconds
        self._ticks = _ticks_a_second(media.rate)
        self._last_pts: int | None = None
        self._durations: dict[int, int] = {}
        self._waiting: deque[av.Packet[Any]] = deque()
        self._first_dts: int | None = None
        self._encoder = None
        tick = Fraction(1, self._ticks)
        if isinstance(first.content, av.VideoFrame):
            self._encoder = PictureEncoder(output, source, first.content, media.rate, tick, writer.encoding)
            self._picture = self._encoder.stream
        else:
            self._picture = output.add_stream_from_template(source)
            self._picture.time_base = tick
            if aspect := fraction(source.sample_aspect_ratio):
                self._picture.cctx.sample_aspect_ratio = aspect
        label = format_timecode(media.start_timecode + start, media.rate, media.drop_frame)
        self._picture.metadata.update({"timecode": label} | ({"reel_name": media.reel} if media.reel else {}))
        self._sound: list[AudioStream] = [
            add_sound_stream(output, track, writer.encoding) for track in writer.sound.tracks
        ]
        self._samples = [0] * len(self._sound)

    def _mux_pictures(self, packets: list[av.Packet[Any]]) -> None:
        """Packets wait for their length, which is known only once the next picture has come."""
        self._waiting += packets
        if self._first_dts is None and packets:
            self._first_dts = packets[0].dts
        while len(self._waiting) > 1 and (pts := self._waiting[0].pts) in self._durations:
            packet = self._waiting.popleft()
            packet.duration = self._durations.pop(pts)
            self._output.mux(packet)

    def _mux_last_picture(self, length: int) -> None:
        """Players add up the steps between decoding times, which at a variable rate may fall short."""
        packet, first_dts = self._waiting.pop(), self._first_dts or 0
        pts = packet.pts or 0
        packet.dts = dts = max(packet.dts or 0, pts + first_dts)
        packet.duration = max(self._durations[pts], length + first_dts - dts)
        self._output.mux(packet)

    def _begin_picture(self, seconds: Fraction) -> int:
        pts = round((seconds - self._start) * self._ticks)
        if self._last_pts is not None:
            pts = max(pts, self._last_pts + 1)
            self._durations[self._last_pts] = pts - self._last_pts
        self._last_pts = pts
        return pts

    def add_picture(self, seconds: Fraction, content: Any) -> None:
        pts = self._begin_picture(seconds)
        if self._encoder:
            self._mux_pictures(self._encoder.encode(content, pts))
        else:
            # A new packet, because one picture may be held across a cut and so be written twice.
            packet: av.Packet[Any] = av.Packet(bytes(content))
            packet.stream, packet.time_base = self._picture, Fraction(1, self._ticks)
            packet.pts, packet.dts, packet.is_keyframe = pts, pts, True
            self._mux_pictures([packet])
        while seconds - self._sound_reached >= _SOUND_BLOCK_SECONDS:
            self._add_sound(self._sound_reached + _SOUND_BLOCK_SECONDS)

    def _add_sound(self, end: Fraction) -> None:
        sound = self._writer.sound
        blocks = sound.between(self._sound_reached, end, self._writer.reader.sound_shift)
        self._sound_reached = end
        for number, (stream, track, samples) in enumerate(
            zip(self._sound, sound.tracks, blocks, strict=True)
        ):
            if len(samples):
                frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "flt", track.layout)
                frame.rate, frame.time_base = track.rate, Fraction(1, track.rate)
                frame.pts = self._samples[number]
                self._samples[number] += len(samples)
                self._output.mux(stream.encode(frame))

    def finish(self, end: Fraction) -> None:
        length = self._begin_picture(end)
        self._mux_pictures(self._picture.encode(None) if self._encoder else [])
        self._mux_last_picture(length)
        while self._sound_reached < end:
            self._add_sound(min(self._sound_reached + _SOUND_BLOCK_SECONDS, end))
        for stream in self._sound:
            self._output.mux(stream.encode(None))


class ClipWriter:
    """Writes ranges of the source, which must come in order."""

    def __init__(self, reader: FrameReader[Any], sound: Sound, media: Media, encoding: Encoding):
        self.reader, self.sound, self.media, self.encoding = reader, sound, media, encoding

    @contextmanager
    def _opened(self, path: Path) -> Iterator[OutputContainer]:
        # The default of 1/1000 s would round the clip's length, and players would drop or add a frame.
        options = {
            "movflags": "+write_colr" + "+faststart" * (self.encoding.container == "mp4"),
            "movie_timescale": str(_ticks_a_second(self.media.rate)),
        }
        with replacing(path) as temporary:
            try:
                with av.open(f"file:{temporary}", "w", self.encoding.container, options) as output:
                    yield output
            except av.FFmpegError as error:
                raise OutputError(f"{path}: cannot be written: {str(error.strerror).lower()}") from error

    def write(self, path: Path, start: int, end: int, advance: Callable[[int], None]) -> None:
        """`advance` is called with each further count of frames done."""
        pictures = self.reader.span(start, end)
        first, reached = next(pictures), start
        with self._opened(path) as output:
            clip = _Clip(output, self, start, first)
            for shown in chain([first], pictures):
                clip.add_picture(shown.seconds, shown.content)
                advance(max(shown.frame - reached, 0))
                reached = max(shown.frame, reached)
            clip.finish(self.reader.span_end)
        advance(end - reached)
