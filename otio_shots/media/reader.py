"""An open container as its facts, its numbered thumbnails and its damage."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice
from typing import Any

import av
from av.container import InputContainer

from otio_shots.errors import InputError, OptionError
from otio_shots.media.clock import FrameClock, transport_wrap
from otio_shots.media.container import main_video_stream
from otio_shots.media.decode import Decoder, Picture, read_packets
from otio_shots.media.facts import describe, fraction
from otio_shots.media.rate import choose_rate
from otio_shots.media.span import Span
from otio_shots.media.thumbnails import Thumbnailer
from otio_shots.options import Options
from otio_shots.values import Damage, Media, Thumbnail

ENDS_EARLY = "the file ends early"
_FRAMES_TO_MEASURE_RATE = 24


class VideoReader:
    """Reads the range that the options ask for, once.

    `start` and `end` bound that range. `end`, `media.frames` and `damage` are final only after
    `thumbnails` is exhausted or `cut_short` is called. Given `packets`, it decodes those as they come, and
    never seeks. `on_frame` hears of each frame: its number, its timestamp, and any leap of the clock to it.
    """

    media: Media

    def __init__(
        self,
        container: InputContainer,
        name: str,
        options: Options,
        *,
        deblock: bool | None = None,
        packets: "Iterable[av.Packet[Any] | None] | None" = None,
        on_frame: Callable[[int, int | None, float | None], None] | None = None,
    ) -> None:
        self._container, self._name, self._on_frame = container, name, on_frame
        self._stream = main_video_stream(container, name)
        self._time_base = fraction(self._stream.time_base)
        self._wrap = transport_wrap(container.format.name)
        self._can_seek = packets is None
        self._declares_length = bool(self._stream.duration)
        self._decoder = Decoder(
            self._stream, Thumbnailer(options.crop), deblock=deblock, prompt=not self._can_seek
        )
        self._pictures = self._decoder.pictures(packets or read_packets(container, self._stream))
        try:
            self._head = list(islice(self._pictures, 1))
            first = self._decoder.first
            if first is None:
                raise InputError(f"{name}: no frame of its video can be decoded")
            declared, average = fraction(self._stream.guessed_rate), fraction(self._stream.average_rate)
            rate = choose_rate(declared, average, first.interlaced_frame, self._first_times)
            self.media = describe(name, container, self._stream, first, rate)
            self.span = Span(self.media, options)
        except OptionError as error:
            raise InputError(f"{name}: {error}") from None
        self.start, self.damage = self.span.start, self.span.damage
        self.end = max(min(self.span.stop or self.media.frames, self.media.frames), self.start)

    def _first_times(self) -> list[Fraction]:
        self._head += islice(self._pictures, _FRAMES_TO_MEASURE_RATE)
        return [picture.pts * self._time_base for picture in self._head if picture.pts is not None]

    def _numbered(
        self, pictures: Iterator[Picture], *, sought: bool = False
    ) -> Iterator[tuple[int, Picture]]:
        live = bool(self._wrap) and not sought
        clock = FrameClock(self.media.rate, self._time_base, live=live, wrap=self._wrap)
        if sought:
            clock.number(self._head[0].pts)
        for picture in pictures:
            frame = clock.number(picture.pts)
            if self._on_frame:
                self._on_frame(frame, picture.pts, clock.jump_seconds)
            yield frame, picture

    def _from_start(self) -> Iterator[tuple[int, Picture]]:
        origin = self._head[0].pts
        if not self.start or origin is None or not self._can_seek:
            return self._numbered(chain(self._head, self._pictures))
        # Without an index a seek may land late, so go further back until it does not.
        lead_seconds = 0
        while True:
            seconds = max(self.start / self.media.rate - lead_seconds, Fraction(-1))
            self._container.seek(origin + int(seconds / self._time_base), stream=self._stream)
            pictures = self._decoder.pictures(read_packets(self._container, self._stream))
            numbered = self._numbered(pictures, sought=True)
            landed = list(islice(numbered, 1))
            if seconds < 0 or (landed and landed[0][0] <= self.start):
                return chain(landed, numbered)
            lead_seconds = 4 * lead_seconds + 1

    def thumbnails(self) -> Iterator[Thumbnail]:
        """Yield sound frames in order, each number once."""
        span, frames_per_unit = self.span, self._time_base * self.media.rate
        for frame, picture in self._from_start():
            if span.admit(frame, round(picture.duration * frames_per_unit), picture.sound):
                yield Thumbnail(frame, picture.image)
            elif span.passed:
                break
        if span.end <= self.start:
            raise InputError(f"{self._name}: start lies past the end of the video")
        self.cut_short()
        if self.end != span.stop:
            self._check_length()
        self.media = replace(
            self.media, frames=max(self.media.frames, self.end) if self.end == span.stop else self.end
        )

    def cut_short(self) -> None:
        """End the range with the last frame read."""
        self.span.close()
        self.end = self.span.end

    def _check_length(self) -> None:
        declared = self.media.frames
        short = self._declares_length and declared - self.end > max(self.media.rate // 2, 2)
        if short or (self._decoder.failed and not self.damage):
            self.damage.append(Damage(self.end, max(declared, self.end + 1), ENDS_EARLY))
