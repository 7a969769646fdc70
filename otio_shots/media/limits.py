"""How large a video may be. Each limit lies well above real use, and is checked before the work it bounds."""

from fractions import Fraction

from otio_shots.errors import InputError

# A 16K picture has 142 million.
MAX_PIXELS = 150_000_000
MAX_HOURS = 200
MAX_STREAMS = 256
MIN_RATE, MAX_RATE = Fraction(1, 1000), 10_000
MAX_IMAGE_BYTES = 2**31 - 2**10

DECODER_LIMITS = {"max_pixels": str(MAX_PIXELS)}


def check_picture(name: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f"{name}: its picture is {width}x{height}, and the limit is {MAX_PIXELS:,} pixels")


def undecodable(name: str, width: int) -> InputError:
    """A decoder that refuses a picture for its size forgets that size."""
    size = "" if width else f": its picture size is missing, or above the limit of {MAX_PIXELS:,} pixels"
    return InputError(f"{name}: no frame of its video can be decoded{size}")


def check_length(name: str, seconds: Fraction) -> None:
    if seconds > MAX_HOURS * 3600:
        hours = float(seconds / 3600)
        raise InputError(f"{name}: claims to last {hours:,.1f} hours, and the limit is {MAX_HOURS}")


def check_streams(name: str, count: int) -> None:
    if count > MAX_STREAMS:
        raise InputError(f"{name}: has {count} streams, and the limit is {MAX_STREAMS}")


def check_rate(name: str, rate: Fraction) -> None:
    if not MIN_RATE <= rate <= MAX_RATE:
        limits = f"{float(MIN_RATE)} and {MAX_RATE:,}"
        raise InputError(f"{name}: claims {float(rate):.6g} frames a second, and the limits are {limits}")
