"""An open container as its facts, its numbered thumbnails and its damage."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain, islice
from typing import Any

import av
from av.container import InputContainer

from otio_shots.errors import InputError, OptionError
from otio_shots.media.clock import FrameClock, clock_for, transport_wrap
from otio_shots.media.coarse.choice import choose_sparing
from otio_shots.media.coarse.replay import Replayer
from otio_shots.media.codec import CodecSetup
from otio_shots.media.container import main_video_stream
from otio_shots.media.damage import by_file, with_smears, without_stray_times
from otio_shots.media.decode import Decoder, Picture
from otio_shots.media.facts import declared_seconds, describe, fraction
from otio_shots.media.images import ImageSequence
from otio_shots.media.limits import MAX_HOURS, check_length, check_rate, undecodable
from otio_shots.media.packets import FilePackets
from otio_shots.media.rate import choose_rate
from otio_shots.media.scan import skip_to
from otio_shots.media.span import Span
from otio_shots.media.thumbnails import Thumbnailer
from otio_shots.options import Options
from otio_shots.values import Damage, Media, Skipped, Thumbnail

ENDS_EARLY = "the file ends early"
_FRAMES_TO_MEASURE_RATE = 24


class VideoReader:
    """Reads the range that the options ask for, once.

    `start` and `end` bound that range. `end`, `media.frames` and `damage` are final only after
    `frames` is exhausted or `cut_short` is called. Given `packets`, it decodes those as they come, and
    never seeks. `on_frame` hears of each frame: its number, its timestamp, and any leap of the clock to it.
    With `coarse`, `frames` may skip some of a file's.
    """

    media: Media

    def __init__(
        self,
        container: InputContainer,
        name: str,
        options: Options,
        *,
        coarse: bool = False,
        deblock: bool | None = None,
        packets: Iterable[av.Packet[Any] | None] | None = None,
        on_frame: Callable[[int, int | None, float | None], None] | None = None,
    ) -> None:
        self._container, self._name, self._on_frame = container, name, on_frame
        self._stream = main_video_stream(container, name)
        check_length(name, declared_seconds(container, self._stream))
        self._time_base = fraction(self._stream.time_base)
        self._wrap = transport_wrap(container.format.name)
        # Asked now, because a source that reconnects has closed this container by the end.
        self._states_length = bool(self._stream.duration) and not self._wrap
        self._file = FilePackets(container, self._stream) if packets is None else None
        self._sparing = choose_sparing(self._stream) if coarse else None
        setup = CodecSetup.choose(self._stream, deblock=deblock, prompt=not self._file)
        thumbnailer = Thumbnailer(options.crop)
        self._replayer = Replayer(self._stream, thumbnailer, setup)
        try:
            self._decoder = Decoder(self._stream, thumbnailer, setup, options.hwaccel)
            self._pictures = self._decoded(self._file.read() if self._file else packets or ())
            self._head = list(islice(self._pictures, 1))
            first = self._decoder.first
            if first is None:
                raise undecodable(name, self._stream.cctx.width)
            if not self._head:
                raise OptionError(f"the {options.hwaccel} device cannot decode this video; leave out hwaccel")
            opening = self._file.first if self._file else None
            self.media = describe(name, container, self._stream, first, opening, self._rate(first))
            self.span = Span(self.media, options)
        except OptionError as error:
            raise InputError(f"{name}: {error}") from None
        self._frames_per_unit = self._time_base * self.media.rate
        self._lost_origin = self._origin_before_loss()
        self.start, self.damage = self.span.start, self.span.damage
        self.end = max(min(self.span.stop or self.media.frames, self.media.frames), self.start)

    def _decoded(self, packets: Iterable[av.Packet[Any] | None]) -> Iterator[Picture]:
        return self._decoder.pictures(self._sparing(packets) if self._sparing else packets)

    def _rate(self, first: av.VideoFrame) -> Fraction:
        if isinstance(self._container, ImageSequence):
            return 1 / self._time_base
        declared, average = fraction(self._stream.guessed_rate), fraction(self._stream.average_rate)
        rate = choose_rate(declared, average, first.interlaced_frame, self._first_times)
        check_rate(self._name, rate)
        return rate

    def _first_times(self) -> list[Fraction]:
        self._head += islice(self._pictures, _FRAMES_TO_MEASURE_RATE)
        return [picture.pts * self._time_base for picture in self._head if picture.pts is not None]

    def _origin_before_loss(self) -> int | None:
        """Return the timestamp of frame 0, if that frame is lost. A capture just begins where it can."""
        first = self._head[0]
        if not self._file or self._wrap or not first.after_loss or first.pts is None:
            return None
        return min(self._file.origin, first.pts)

    def _clock(self, origin: int | None) -> FrameClock:
        clock = clock_for(self._container, self._stream, self.media.rate)
        if origin is not None:
            clock.number(origin)
        return clock

    def _numbered(self, pictures: Iterator[Picture], clock: FrameClock) -> Iterator[tuple[int, Picture]]:
        pictures = with_smears(pictures)
        if self._file:
            pictures = without_stray_times(pictures, float(1 / self._frames_per_unit))
        last_allowed = math.floor(MAX_HOURS * 3600 * self.media.rate) if self._file else math.inf
        for picture in pictures:
            frame = clock.number(picture.pts)
            if frame > last_allowed:
                check_length(self._name, frame / self.media.rate)
            if self._on_frame:
                self._on_frame(frame, picture.pts, clock.jump_seconds)
            yield frame, picture

    def _from_start(self) -> Iterator[tuple[int, Picture]]:
        origin = self._head[0].pts if self._lost_origin is None else self._lost_origin
        if not self.start or origin is None or not self._file or not self._file.can_seek:
            return self._numbered(chain(self._head, self._pictures), self._clock(self._lost_origin))
        if self._wrap:
            packets, clock = skip_to(self.start, self._file.rewound(), self._clock(None), self._wrap)
            return self._numbered(self._decoded(packets), clock)
        # Without an index a seek may land late, so go further back until it does not.
        lead_seconds = 0
        while True:
            seconds = max(self.start / self.media.rate - lead_seconds, Fraction(-1))
            packets = self._file.sought(origin + int(seconds / self._time_base))
            numbered = self._numbered(self._decoded(packets), self._clock(origin))
            landed = list(islice(numbered, 1))
            if seconds < 0 or (landed and landed[0][0] <= self.start):
                return chain(landed, numbered)
            lead_seconds = 4 * lead_seconds + 1

    def thumbnails(self) -> Iterator[Thumbnail]:
        return (frame for frame in self.frames() if isinstance(frame, Thumbnail))

    def frames(self) -> Iterator[Thumbnail | Skipped]:
        """Yield sound frames in order, each number once."""
        span, last = self.span, None
        for last in self._from_start():
            frame, picture = last
            length = round(picture.duration * self._frames_per_unit)
            if span.admit(frame, length, picture.sound, picture.after_loss):
                if spared := picture.spared:
                    yield Skipped(frame, partial(self._replayer.image, spared), spared.group.alone)
                else:
                    yield Thumbnail(frame, picture.image, bool(self.damage) and self.damage[-1].end == frame)
            elif span.passed:
                break
        if last and not span.passed and self._decoder.failed:
            span.lose(self._end_of_packets(*last))
        if span.end <= self.start:
            raise InputError(f"{self._name}: start lies past the end of the video")
        self.cut_short()
        if self.end != span.stop:
            self._check_ending()
        if isinstance(self._container, ImageSequence):
            self.damage[:] = by_file(self._container.images, self.damage, self.start, self.end)
        self.media = replace(
            self.media, frames=max(self.media.frames, self.end) if self.end == span.stop else self.end
        )

    def cut_short(self) -> None:
        """End the range with the last frame read."""
        self.span.close()
        self.end = self.span.end

    def _end_of_packets(self, frame: int, picture: Picture) -> int:
        """Return how far the packets go on after the last picture that they gave."""
        packet = self._file.last if self._file and not self._file.ends_early else None
        stamp = None if packet is None else packet.dts if packet.pts is None else packet.pts
        if packet is None or stamp is None or picture.pts is None:
            return 0
        end = frame + round((stamp + (packet.duration or 0) - picture.pts) * self._frames_per_unit)
        return min(end, max(self.media.frames, frame + 1))

    def _check_ending(self) -> None:
        declared = self.media.frames
        if self._file:
            short = self._file.ends_early
        else:
            short = self._states_length and declared - self.end > self.media.rate / 2 + 2
        reported = bool(self.damage) and self.damage[-1].end == self.end
        if short or (self._decoder.failed and not reported):
            start = self.damage.pop().start if reported else self.end
            self.damage.append(Damage(start, max(declared, self.end + 1), ENDS_EARLY))
