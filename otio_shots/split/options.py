"""The options of `split`. Nothing heavy is imported, so `--help` may use them."""

from dataclasses import dataclass

UNITS = ("shot", "sequence")
CODECS = ("auto", "h264", "prores", "copy")
IMAGE_FORMATS = ("jpg", "png")
PRESETS = ("ultrafast", "superfast", "veryfast", "faster", "fast", "medium", "slow", "slower", "veryslow")


@dataclass(frozen=True, kw_only=True)
class SplitOptions:
    """What to write. docs/split.md describes each option."""

    by: str = "shot"
    codec: str = "auto"
    crf: int = 18
    preset: str = "veryfast"
    stills: bool = False
    image_format: str = "jpg"
    skip_black: bool = False
    skip_transitions: bool = False
    name: str = "{source}-{unit}-{number}"
    force: bool = False
