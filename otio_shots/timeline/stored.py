"""Our values as the plain data that timelines and cut lists store, and back again, checked."""

import math
import re
from fractions import Fraction
from typing import Any

import msgspec

from otio_shots.timeline.locations import pure_path
from otio_shots.values import Media, Numbering

KEY = "otio_shots"
FORMAT_VERSION = 1

MAX_FRAMES = 10**10
MAX_RATE = 10_000
MAX_CHANNELS = 256
MAX_CLIPS = 100_000


def _fraction(kind: type, value: object) -> Fraction:
    if not re.fullmatch(r"\d{1,12}(/[1-9]\d{0,11})?", str(value), re.ASCII):
        raise ValueError("Expected a fraction such as 30000/1001")
    return Fraction(str(value))


def _as_builtin(value: Any) -> object:
    return str(value) if isinstance(value, Fraction) else value.item()  # a NumPy scalar


def plain(value: object) -> Any:
    """Return dataclasses as dictionaries, with fractions as text."""
    return msgspec.to_builtins(value, enc_hook=_as_builtin)


def as_json(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=_as_builtin).decode()


def typed[T](data: object, kind: type[T]) -> T:
    """Return plain data as `kind`, or raise a ValueError that names the field at fault."""
    return msgspec.convert(data, kind, strict=False, dec_hook=_fraction)


def finite_or_none(distance: float) -> float | None:
    """JSON has no infinity."""
    return float(distance) if math.isfinite(distance) else None


def check_version(version: object) -> None:
    if not isinstance(version, int) or version < 1:
        raise ValueError(f"its format version, {version!r:.40}, is not one that otio-shots writes")
    if version > FORMAT_VERSION:
        raise ValueError(
            f"it has format version {version}, and this otio-shots reads up to version {FORMAT_VERSION}; "
            "upgrade otio-shots"
        )


def check_range(what: str, value: float | Fraction, low: float, high: float) -> None:
    if not low <= value <= high:
        raise ValueError(f"{what} is {value}, and must be from {low:,} to {high:,}")


def check_rate(rate: float | Fraction) -> None:
    check_range("the frame rate", rate, 0.001, MAX_RATE)


def checked_numbering(images: Numbering) -> Numbering:
    check_range("the number of the first image", images.first, 0, 2**31 - 1)
    check_range("the step between images", images.step, 1, 2**31 - 1)
    check_range("the number of digits in an image's name", images.padding, 0, 255)
    return images


def checked_media(media: Media) -> Media:
    """Refuse facts that no video has. A width and height of 0 mean that they are unknown."""
    if not media.path or "\0" in media.path:
        raise ValueError("a clip names no media file")
    if media.images and pure_path(media.path).name != (first := checked_numbering(media.images).name(0)):
        raise ValueError(f"the path of an image sequence must end in its first image, {first!r}")
    check_rate(media.rate)
    check_range("the length of the media", media.frames, 0, MAX_FRAMES)
    check_range("the start timecode in frames", media.start_timecode, 0, MAX_FRAMES)
    check_range("the width", media.width, 0, 2**20)
    check_range("the height", media.height, 0, 2**20)
    check_range("the pixel aspect", media.pixel_aspect, 0.001, 1000)
    for stream in media.audio:
        check_range("the number of channels", stream.channels, 1, MAX_CHANNELS)
        check_range("the sample rate", stream.sample_rate, 0, 10**8)
    check_range("the number of channels", sum(stream.channels for stream in media.audio), 0, MAX_CHANNELS)
    return media
