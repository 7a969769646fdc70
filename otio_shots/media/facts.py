"""What a container says of its media: size, timecode, reel, sound and length."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

import av
from av.container import InputContainer
from av.rational import AVRational
from av.video.stream import VideoStream

from otio_shots.media.images import ImageSequence
from otio_shots.media.start_timecode import place_in_gop, start_timecode
from otio_shots.values import AudioStream, Media

_WIDEST_PIXEL = 100
_HIGHEST_SAMPLE_RATE = 10**8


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


def declared_seconds(container: InputContainer, stream: VideoStream) -> Fraction:
    """Return the length that the container gives its video, or failing that itself; 0 if it gives none."""
    if isinstance(container, ImageSequence):
        return container.images.length * fraction(stream.time_base)
    if stream.duration:
        return stream.duration * fraction(stream.time_base)
    return Fraction(container.duration or 0, av.time_base)


def _plausible(sample_rate: int) -> int:
    """Return 0, for unknown, in place of what a damaged header says."""
    return sample_rate if 0 < sample_rate <= _HIGHEST_SAMPLE_RATE else 0


def sound_of(streams: Iterable[av.AudioStream]) -> tuple[AudioStream, ...]:
    return tuple(
        AudioStream(audio.cctx.layout.nb_channels, _plausible(audio.cctx.sample_rate), audio.index)
        for audio in streams
        if audio.cctx is not None and audio.cctx.layout.nb_channels
    )


def _own_sound(container: InputContainer, stream: VideoStream) -> Iterator[av.AudioStream]:
    """A broadcast capture may hold several programmes."""
    own = next((program.streams for program in container.programs if stream in program.streams), None)
    return (audio for audio in container.streams.audio if own is None or audio in own)


def describe(
    path: str,
    container: InputContainer,
    stream: VideoStream,
    first: av.VideoFrame,
    opening: av.Packet[Any] | None,
    rate: Fraction,
) -> Media:
    """Gather the facts from the first frame and its packet.

    `frames` is what the container declares, until the video has been read.
    """
    # A frame has the timecode of its GOP header, its SEI message or its DPX header.
    labels = [*tags(container, stream, "timecode"), ("frame", first.metadata.get("timecode", ""))]
    timecode = start_timecode(container, labels, rate)
    if timecode.source == "frame" and stream.cctx.name == "mpeg2video" and first.key_frame and opening:
        timecode = timecode._replace(frames=timecode.frames + place_in_gop(bytes(opening)))
    aspect = fraction(stream.sample_aspect_ratio) or fraction(stream.cctx.sample_aspect_ratio)
    images = container.images if isinstance(container, ImageSequence) else None
    return Media(
        path=str(images.path(0)) if images else path,
        rate=rate,
        frames=max(round(declared_seconds(container, stream) * rate), 0),
        width=first.width,
        height=first.height,
        rotation=-first.rotation % 360,
        pixel_aspect=aspect if 1 / _WIDEST_PIXEL <= aspect <= _WIDEST_PIXEL else Fraction(1),
        start_timecode=timecode.frames,
        drop_frame=timecode.drop_frame,
        timecode_source=timecode.source,
        reel=next((value for _, value in tags(container, stream, "reel_name")), None),
        audio=sound_of(_own_sound(container, stream)),
        images=images.numbering if images else None,
    )
