"""The options of an analysis, declared once for the command, Python and the adapter."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from otio_shots.errors import OptionError
from otio_shots.times import Time

_HISTOGRAM_DISTANCES = ("intersection", "euclidean", "chi_squared", "manhattan", "squared")
# The distances that make sense for each signature, its usual one first.
SIGNATURE_DISTANCES = {
    "appearance": ("squared", "euclidean"),
    "histogram": _HISTOGRAM_DISTANCES,
    "region_histogram": _HISTOGRAM_DISTANCES,
    "duration": ("manhattan", "euclidean", "squared"),
}
METHOD_SIGNATURES = {"adaptive": "appearance", "o1": "histogram", "o2": "histogram", "o3": "duration"}


class Crop(NamedTuple):
    """A rectangle of the upright picture, in pixels."""

    x: int
    y: int
    width: int
    height: int


def _crop(value: Any) -> Crop:
    parts = re.split(r"[,\s]+", value.strip()) if isinstance(value, str) else list(value)
    if len(parts) != 4 or not all(str(part).isdecimal() for part in parts):
        raise ValueError("give four whole numbers: x,y,width,height")
    crop = Crop(*map(int, parts))
    if min(crop.width, crop.height) < 16:
        raise ValueError("the width and height must be at least 16 pixels")
    return crop


def _rate(value: Any) -> Fraction:
    text = str(value).strip()
    if (
        not re.fullmatch(r"\d{1,6}(\.\d{1,15}|/[1-9]\d{0,5})?", text)
        or not 1 <= (rate := Fraction(text)) <= 1000
    ):
        raise ValueError("give 1 to 1000 frames a second, as 24, 23.976 or 24000/1001")
    ntsc = Fraction(1000 * round(rate), 1001)
    return ntsc if "." in text and rate.denominator > 1 and abs(rate - ntsc) < 0.005 else rate


def _switch(value: Any) -> bool:
    if str(value).lower() not in ("true", "false", "1", "0"):
        raise ValueError("give true or false")
    return str(value).lower() in ("true", "1")


def _one_of(*choices: str) -> Callable[[Any], str]:
    def parse(value: Any) -> str:
        if (choice := str(value).lower()) not in choices:
            raise ValueError(f"choose from {', '.join(choices)}")
        return choice

    return parse


def _number(low: float, high: float) -> Callable[[Any], float]:
    def parse(value: Any) -> float:
        if not low <= float(value) <= high:
            raise ValueError(f"give a number from {low:g} to {high:g}")
        return float(value)

    return parse


def _described(parse: Callable[[Any], object], metavar: str, description: str) -> dict[str, object]:
    return {"parse": parse, "metavar": metavar, "help": description}


def _choice(description: str, *choices: str) -> dict[str, object]:
    return _described(_one_of(*choices), "|".join(choices), description)


@dataclass(frozen=True, kw_only=True)
class Options:
    """Checked options. Build them with `Options.parse`, which also takes each value as text."""

    method: str = field(
        default="model",
        metadata=_choice("How to find shots; ensemble has no trained part.", "model", "ensemble"),
    )
    sensitivity: float = field(
        default=0.5, metadata=_described(_number(0, 1), "0..1", "Higher finds more boundaries.")
    )
    min_shot: Time | None = field(
        default=None,
        metadata=_described(Time.parse, "TIME", "Merge shots shorter than this, as 0.5s or 12f."),
    )
    crop: Crop | None = field(
        default=None,
        metadata=_described(
            _crop, "X,Y,W,H", "Look only at these pixels. Black bars are left out without it."
        ),
    )
    start: Time | None = field(
        default=None, metadata=_described(Time.parse, "TIME", "Begin here, as 90, 1:30, 2160f or a timecode.")
    )
    end: Time | None = field(default=None, metadata=_described(Time.parse, "TIME", "Stop before this time."))
    rate: Fraction | None = field(
        default=None, metadata=_described(_rate, "FPS", "The frame rate of a numbered image sequence.")
    )
    every_frame: bool = field(
        default=False,
        metadata=_described(_switch, "", "Skip no frame, however calm its compressed data looks."),
    )
    hwaccel: str | None = field(
        default=None,
        metadata=_described(
            str, "DEVICE", "Decode on hardware: cuda, videotoolbox, d3d11va, vaapi and others."
        ),
    )
    model: Path | None = field(
        default=None, metadata=_described(Path, "FILE", "Weights to use in place of the shipped ones.")
    )
    sequence_method: str = field(
        default="adaptive",
        metadata=_choice("How to group shots; o1 to o3 are the presets of the paper.", *METHOD_SIGNATURES),
    )
    sequence_threshold: float | None = field(
        default=None,
        metadata=_described(_number(0, 1e9), "X", "Start a sequence where the breaking distance is above X."),
    )
    sequence_signature: str | None = field(
        default=None, metadata=_choice("What stands for a shot.", *SIGNATURE_DISTANCES)
    )
    sequence_distance: str | None = field(
        default=None, metadata=_choice("How signatures are compared.", *_HISTOGRAM_DISTANCES)
    )
    sequence_weight: str | None = field(
        default=None,
        metadata=_choice(
            "How likeness fades across the window.", "rectangular", "linear", "parabolic", "sinusoidal"
        ),
    )
    sequence_linkage: str | None = field(
        default=None,
        metadata=_choice(
            "How clusters are compared; ward weighs shots by duration.", "complete", "ward", "ward_count"
        ),
    )
    sequence_window: float | None = field(
        default=None,
        metadata=_described(
            _number(0.001, float("inf")), "SECONDS", "Shots further apart never share a cluster."
        ),
    )

    def __post_init__(self) -> None:
        signature = self.sequence_signature or METHOD_SIGNATURES[self.sequence_method]
        if self.sequence_distance not in (None, *SIGNATURE_DISTANCES[signature]):
            raise OptionError(
                f"sequence_distance cannot be {self.sequence_distance!r} with the {signature} signature: "
                f"choose from {', '.join(SIGNATURE_DISTANCES[signature])}"
            )

    @classmethod
    def parse(cls, **values: object) -> Options:
        """Check and convert the values. None leaves an option at its default."""
        parsers = {option.name: option.metadata["parse"] for option in fields(cls)}
        parsed = {}
        for name, value in values.items():
            if name not in parsers:
                raise OptionError(f"unknown option {name!r}; the options are {', '.join(parsers)}")
            if value is not None:
                try:
                    parsed[name] = parsers[name](value)
                except (TypeError, ValueError) as error:
                    raise OptionError(f"{name} cannot be {value!r}: {error}") from None
        return cls(**parsed)
