"""What a container says of its media: size, timecode, reel, sound and length."""

from collections.abc import Iterable, Iterator
from fractions import Fraction

import av
from av.container import InputContainer
from av.rational import AVRational
from av.video.stream import VideoStream

from otio_shots.timecode import parse_timecode
from otio_shots.values import AudioStream, Media


def fraction(value: AVRational | None) -> Fraction:
    """Convert FFmpeg's rational, whose "unknown" becomes 0."""
    return Fraction(value.numerator, value.denominator) if value and value.denominator else Fraction(0)


def tags(container: InputContainer, stream: VideoStream, key: str) -> Iterator[tuple[str, str]]:
    """Yield the place and value of each tag of that name, the most telling first."""
    holders = [("video stream", stream.metadata), ("container", container.metadata)]
    holders += [
        (f"{other.type} stream", other.metadata) for other in container.streams if other is not stream
    ]
    for place, metadata in holders:
        yield from ((place, value) for name, value in metadata.items() if name.lower() == key and value)


def _start_timecode(
    container: InputContainer, stream: VideoStream, first: av.VideoFrame, rate: Fraction
) -> tuple[int, bool, str | None]:
    for place, text in [*tags(container, stream, "timecode"), ("frame", first.metadata.get("timecode", ""))]:
        try:
            return *parse_timecode(text, rate), place
        except ValueError:
            continue
    return 0, False, None


def declared_seconds(container: InputContainer, stream: VideoStream) -> Fraction:
    """Return the length that the container gives its video, or failing that itself; 0 if it gives none."""
    if stream.duration:
        return stream.duration * fraction(stream.time_base)
    return Fraction(container.duration or 0, av.time_base)


def sound_of(streams: Iterable[av.AudioStream]) -> tuple[AudioStream, ...]:
    return tuple(
        AudioStream(audio.cctx.layout.nb_channels, audio.cctx.sample_rate)
        for audio in streams
        if audio.cctx is not None and audio.cctx.layout.nb_channels
    )


def describe(
    path: str, container: InputContainer, stream: VideoStream, first: av.VideoFrame, rate: Fraction
) -> Media:
    """Gather the facts. `frames` is what the container declares, until the video has been read."""
    start_timecode, drop_frame, timecode_source = _start_timecode(container, stream, first, rate)
    return Media(
        path=path,
        rate=rate,
        frames=max(round(declared_seconds(container, stream) * rate), 0),
        width=first.width,
        height=first.height,
        rotation=-first.rotation % 360,
        pixel_aspect=fraction(stream.sample_aspect_ratio) or Fraction(1),
        start_timecode=start_timecode,
        drop_frame=drop_frame,
        timecode_source=timecode_source,
        reel=next((value for _, value in tags(container, stream, "reel_name")), None),
        audio=sound_of(container.streams.audio),
    )
