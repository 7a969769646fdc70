"""An open container as its facts, its numbered thumbnails and its damage."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import chain, islice

from av.container import InputContainer

from otio_shots.errors import InputError, OptionError
from otio_shots.media.clock import FrameClock
from otio_shots.media.container import main_video_stream
from otio_shots.media.decode import Decoder, Picture, read_packets
from otio_shots.media.facts import describe, fraction
from otio_shots.media.rate import choose_rate
from otio_shots.media.thumbnails import Thumbnailer
from otio_shots.options import Options
from otio_shots.values import Damage, Media, Thumbnail

_TRANSPORT_FORMATS = {"mpegts", "mpeg"}
_FRAMES_TO_MEASURE_RATE = 24


class VideoReader:
    """Reads the range that the options ask for, once.

    `start` and `end` bound that range. `end`, `media.frames` and `damage` are final only after
    `thumbnails` is exhausted.
    """

    media: Media

    def __init__(
        self, container: InputContainer, name: str, options: Options, *, deblock: bool | None = None
    ) -> None:
        self._container, self._name = container, name
        self._stream = main_video_stream(container, name)
        self._time_base = fraction(self._stream.time_base)
        self._decoder = Decoder(self._stream, Thumbnailer(options.crop), deblock=deblock)
        self._pictures = self._decoder.pictures(read_packets(container, self._stream))
        self.damage: list[Damage] = []
        try:
            self._head = list(islice(self._pictures, 1))
            first = self._decoder.first
            if first is None:
                raise InputError(f"{name}: no frame of its video can be decoded")
            declared, average = fraction(self._stream.guessed_rate), fraction(self._stream.average_rate)
            rate = choose_rate(declared, average, first.interlaced_frame, self._first_times)
            self.media = describe(name, container, self._stream, first, rate)
            self.start, self._stop = self._range(options)
        except OptionError as error:
            raise InputError(f"{name}: {error}") from None
        self.end = max(min(self._stop or self.media.frames, self.media.frames), self.start)

    def _first_times(self) -> list[Fraction]:
        self._head += islice(self._pictures, _FRAMES_TO_MEASURE_RATE)
        return [picture.pts * self._time_base for picture in self._head if picture.pts is not None]

    def _range(self, options: Options) -> tuple[int, int | None]:
        try:
            start, stop = (
                time.frames(self.media.rate, self.media.start_timecode) if time else None
                for time in (options.start, options.end)
            )
        except ValueError as error:
            raise OptionError(str(error)) from None
        if (start or 0) < 0:
            raise OptionError("start lies before the first frame's timecode")
        if stop is not None and stop <= (start or 0):
            raise OptionError("end must come after start")
        return start or 0, stop

    def _numbered(
        self, pictures: Iterator[Picture], *, sought: bool = False
    ) -> Iterator[tuple[int, Picture]]:
        transport = self._container.format.name in _TRANSPORT_FORMATS
        clock = FrameClock(
            self.media.rate, self._time_base, live=transport and not sought, wrap=2**33 if transport else None
        )
        if sought:
            clock.number(self._head[0].pts)
        return ((clock.number(picture.pts), picture) for picture in pictures)

    def _from_start(self) -> Iterator[tuple[int, Picture]]:
        origin = self._head[0].pts
        if not self.start or origin is None:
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
        shown = -1
        reached = 0
        damaged_from: int | None = None
        for frame, picture in self._from_start():
            if self._stop is not None and frame >= self._stop:
                reached = self._stop
                break
            reached = frame + max(round(picture.duration * self._time_base * self.media.rate), 1)
            if frame < self.start or frame <= shown:
                continue
            if not picture.sound:
                damaged_from = max(shown + 1, self.start) if damaged_from is None else damaged_from
                continue
            if damaged_from is not None:
                self.damage.append(Damage(damaged_from, frame, "corrupt frames"))
                damaged_from = None
            shown = frame
            yield Thumbnail(frame, picture.image)
        if reached <= self.start:
            raise InputError(f"{self._name}: start lies past the end of the video")
        self.end = min(reached, self._stop or reached)
        if damaged_from is not None:
            self.damage.append(Damage(damaged_from, self.end, "corrupt frames"))
        if self.end != self._stop:
            self._check_length()
        self.media = replace(
            self.media, frames=max(self.media.frames, self.end) if self.end == self._stop else self.end
        )

    def _check_length(self) -> None:
        declared = self.media.frames
        short = self._stream.duration and declared - self.end > max(self.media.rate // 2, 2)
        if short or (self._decoder.failed and not self.damage):
            self.damage.append(Damage(self.end, max(declared, self.end + 1), "the file ends early"))
