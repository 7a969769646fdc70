"""How media and marks look in an editor."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache

from otio_shots.timeline.cutlist import CutList
from otio_shots.timeline.locations import pure_path
from otio_shots.values import Media

MARKER_COLOURS = {"sequence": "BLUE", "transition": "YELLOW", "damage": "RED", "note": "GREEN"}
# Names that OTIO has. Red is left for damage.
_SETUP_COLOURS = ("ORANGE", "GREEN", "PURPLE", "YELLOW", "CYAN", "PINK", "BLUE", "MAGENTA")
ASSUMED_SIZE = (1920, 1080)


def setup_colours(cuts: CutList) -> list[str | None]:
    """Return each clip's colour: one for each set-up that recurs, and none for a shot that stands alone."""
    setups = [clip.shot.setup for clip in cuts.clips]
    recurring = [setup for setup, count in Counter(setups).items() if count > 1 and setup is not None]
    # In order of first use, so that set-ups near each other differ when the colours come round again.
    colours = {setup: _SETUP_COLOURS[index % len(_SETUP_COLOURS)] for index, setup in enumerate(recurring)}
    return [None if setup is None else colours.get(setup) for setup in setups]


@lru_cache  # Asked for each clip of each track.
def media_name(media: Media) -> str:
    """Return the file's name, or an image sequence's as Resolve shows it: `plate.[1001-1240].exr`."""
    if not (images := media.images):
        return pure_path(media.path).name
    last = images.first + max(media.frames - 1, 0) // images.step * images.step
    return f"{images.prefix}[{images.first:0{images.padding}d}-{last:0{images.padding}d}]{images.suffix}"


def upright(media: Media) -> tuple[int, int, Fraction]:
    """Return the width, height and pixel aspect of the picture as it is shown."""
    if not (media.width and media.height):
        return *ASSUMED_SIZE, Fraction(1)
    if media.rotation % 180 == 90:
        return media.height, media.width, 1 / media.pixel_aspect
    return media.width, media.height, media.pixel_aspect
