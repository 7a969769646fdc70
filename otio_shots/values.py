"""The values that pass between stages and out to callers.

Frames count from 0 at the first picture of the media, whatever its timecode. Ranges are half-open.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

type Pixels = NDArray[np.uint8]
type Floats = NDArray[np.float32]
type BoundaryKind = Literal["cut", "dissolve", "fade", "wipe"]

THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT = 128, 72


@dataclass(frozen=True, slots=True)
class Thumbnail:
    """One frame as RGB, shape (72, 128, 3). Portrait pictures lie on their side."""

    frame: int
    image: Pixels = field(repr=False)
    after_damage: bool = False


@dataclass(frozen=True, slots=True)
class Skipped:
    """A frame that was left undecoded. `fetch` decodes it after all, and gives None if that fails.

    One that stands `alone` needs no other frame, so fetching it is cheap.
    """

    frame: int
    fetch: Callable[[], Pixels | None]
    alone: bool = False


@dataclass(frozen=True, slots=True)
class AudioStream:
    """`index` is its place among all the streams of its container, where that is known."""

    channels: int
    sample_rate: int
    index: int | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Numbering:
    """How the files of an image sequence are named, in the terms of OTIO's `ImageSequenceReference`.

    Frame 0 has the number `first`. With a `step` above 1, each image is held for that many frames.
    """

    prefix: str
    suffix: str
    first: int
    padding: int
    step: int = 1

    def name(self, frame: int) -> str:
        """Return the name of the file that is shown at a frame."""
        return f"{self.prefix}{self.first + frame - frame % self.step:0{self.padding}d}{self.suffix}"


@dataclass(frozen=True, slots=True)
class Media:
    """What an editor must know of a source.

    `width` and `height` are as stored; `rotation` is the clockwise turn, in degrees, that shows the
    picture upright. `start_timecode` is the embedded timecode of frame 0, as a count of frames, and
    `timecode_source` says where it was found. An image sequence has `images`, and its `path` is that of
    the first image.
    """

    path: str
    rate: Fraction
    frames: int
    width: int
    height: int
    rotation: int = 0
    pixel_aspect: Fraction = Fraction(1)
    start_timecode: int = 0
    drop_frame: bool = False
    timecode_source: str | None = None
    reel: str | None = None
    audio: tuple[AudioStream, ...] = ()
    images: Numbering | None = None


@dataclass(frozen=True, slots=True)
class Boundary:
    """Where a shot begins.

    `frame` is the first frame of the new shot. `first` and `last` are the first and last mixed frame of
    a gradual transition; both equal `frame` for a cut. `confidence` runs from 0 to 1.
    """

    frame: int
    kind: BoundaryKind
    first: int
    last: int
    confidence: float


@dataclass(frozen=True, slots=True)
class Shot:
    """Frames `start` to `end`, opened by `boundary` (None for the first shot).

    `breaking_distance` says how firmly that boundary parts the shots before it from those after it;
    it is infinite where nothing links them, and for the first shot. Shots from one camera set-up share a
    `setup` number; black has none.
    """

    start: int
    end: int
    boundary: Boundary | None = None
    black: bool = False
    breaking_distance: float = float("inf")
    setup: int | None = None


@dataclass(frozen=True, slots=True)
class Sequence:
    """A run of whole shots that belong together."""

    start: int
    end: int
    name: str


def sequence_name(number: int) -> str:
    return f"Sequence {number}"


@dataclass(frozen=True, slots=True)
class Damage:
    """Frames that could not be read."""

    start: int
    end: int
    reason: str


@dataclass(frozen=True, slots=True)
class Detection:
    """The shots and sequences of one video. Both tile the analysed range."""

    media: Media
    shots: tuple[Shot, ...]
    sequences: tuple[Sequence, ...]
    sequence_threshold: float
    damage: tuple[Damage, ...] = ()
