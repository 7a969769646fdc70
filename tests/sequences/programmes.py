"""Programmes of known shots, fed to the sequencer without a video."""

from fractions import Fraction
from functools import cache

import numpy as np

from otio_shots.options import Options
from otio_shots.sequences.grouping import group
from otio_shots.sequences.sequencer import Sequencer
from otio_shots.sequences.settings import Settings
from otio_shots.values import Boundary, Shot, Thumbnail
from tests.videos import take

RATE = Fraction(25)
_TINTS = {"r": (200, 70, 50), "g": (60, 160, 60), "b": (50, 80, 200), "y": (220, 200, 90), "k": (40, 40, 50)}


@cache
def picture(name, size=(128, 72)):
    """A letter is a place and a number is an angle on it, as in "r1". "-" is black."""
    if name == "-":
        return np.zeros((size[1], size[0], 3), np.uint8)
    view = take(100 * ord(name[0]) + int(name[1:]), 1, size)[0].mean(2, keepdims=True)
    return (view / 128 * _TINTS[name[0]]).clip(0, 255).astype(np.uint8)


def shots_of(script, frames=75):
    """Yield each shot of a script with its keyframes. `frames` is one length, or one for each shot."""
    names, start = script.split(), 0
    for name, length in zip(names, np.broadcast_to(frames, len(names)).tolist(), strict=True):
        boundary = Boundary(start, "cut", start, start, 1.0) if start else None
        yield Shot(start, start + length, boundary, name == "-"), [Thumbnail(start, picture(name))]
        start += length


def sequenced(script, frames=75, **options):
    sequencer = Sequencer(RATE, Settings.of(Options.parse(**options)))
    for shot in shots_of(script, frames):
        sequencer.add(*shot)
    return sequencer


def first_shots(sequencer):
    """Return the index of the first shot of each sequence."""
    starts = [shot.start for shot in sequencer.shots()]
    return [starts.index(sequence.start) for sequence in group(sequencer.shots(), sequencer.threshold())]
