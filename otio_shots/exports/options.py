"""The options of an export."""

from dataclasses import dataclass
from fractions import Fraction

from otio_shots.errors import OptionError
from otio_shots.timecode import parse_timecode

PATH_STYLES = ("absolute", "relative", "url")
CLIP_NAMES = ("shot", "file")


def parse_path_map(text: str) -> tuple[str, str]:
    """Split `FROM=TO` at the first equals sign that a root follows, since folders may hold one too."""
    from otio_shots.timeline.locations import pure_path

    for index, character in enumerate(text):
        source, target = text[:index], text[index + 1 :]
        if character == "=" and source and pure_path(target).is_absolute():
            return source, target
    raise OptionError(f"{text!r} is not FROM=TO with an absolute TO, such as /mnt/media=M:\\")


@dataclass(frozen=True, kw_only=True)
class ExportOptions:
    """How a timeline names its media, and where its timecode starts.

    Parameters
    ----------
    paths
        "absolute", "relative" (to the file written) or "url" (`file://`, where a format leaves the choice).
    path_map
        Pairs of folders: media under the first is named as under the second. The longest match wins.
    timecode
        The timecode of the media's first frame, in place of the embedded one.
    clip_names
        "shot" keeps the clips' names; "file" names each after its media.
    """

    paths: str = "absolute"
    path_map: tuple[tuple[str, str], ...] = ()
    timecode: str | None = None
    clip_names: str = "shot"

    def __post_init__(self) -> None:
        for name, choices in (("paths", PATH_STYLES), ("clip_names", CLIP_NAMES)):
            if getattr(self, name) not in choices:
                raise OptionError(
                    f"{name} cannot be {getattr(self, name)!r}: choose from {', '.join(choices)}"
                )
        if self.paths == "relative" and self.path_map:
            raise OptionError("relative paths need no path map; give one or the other")
        if self.timecode is not None:
            try:
                # Only its form can be checked before the rate is known.
                parse_timecode(str(self.timecode), Fraction(10_000))
            except ValueError:
                raise OptionError(f"{self.timecode!r} is not a timecode such as 01:00:00:00") from None
