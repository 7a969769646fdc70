"""CPU time of sequencing, from keyframes to sequences, for a number of shots and ten times that.

python -m benchmarks.sequence_speed [--shots 5000] [--method adaptive]
"""

import argparse
import time
from fractions import Fraction

import cv2
import numpy as np

from otio_shots.options import METHOD_SIGNATURES, Options
from otio_shots.sequences.grouping import group
from otio_shots.sequences.sequencer import Sequencer
from otio_shots.sequences.settings import Settings
from otio_shots.values import THUMBNAIL_HEIGHT, THUMBNAIL_WIDTH, Shot, Thumbnail

PLACES, ANGLES, SHOTS_IN_SCENE = 20, 6, 25


def seconds_for(count: int, method: str) -> float:
    """Time a letterboxed film with shots of about three seconds, whose scenes return to a few angles."""
    random = np.random.default_rng(1)
    blobs = random.integers(0, 128, (PLACES, 1, 1, 1, 3)) + random.integers(0, 128, (PLACES, ANGLES, 6, 9, 3))
    size = (THUMBNAIL_WIDTH, THUMBNAIL_HEIGHT)
    views = np.array([[cv2.resize(angle, size) for angle in place] for place in blobs.astype(np.uint8)])
    views[:, :, :8] = views[:, :, -8:] = 0
    ends = np.ceil(random.lognormal(4, 0.7, count)).astype(int).cumsum().tolist()
    shots = [
        (
            Shot(start, end),
            [Thumbnail(start, views[n // SHOTS_IN_SCENE % PLACES, random.integers(ANGLES)])] * 6,
        )
        for n, (start, end) in enumerate(zip([0, *ends], ends, strict=False))
    ]
    began = time.process_time()
    sequencer = Sequencer(Fraction(24), Settings.of(Options(sequence_method=method)))
    for shot, keyframes in shots:
        sequencer.add(shot, keyframes)
    sequences = group(sequencer.shots(), sequencer.threshold())
    seconds = time.process_time() - began
    print(f"{count} shots: {seconds:.2f} s; {len(sequences)} sequences of {count // SHOTS_IN_SCENE} scenes")
    return seconds


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shots", type=int, default=5000)
    parser.add_argument("--method", choices=METHOD_SIGNATURES, default="adaptive")
    arguments = parser.parse_args()
    few, many = (seconds_for(arguments.shots * times, arguments.method) for times in (1, 10))
    print(f"Ten times the shots take {many / few:.1f} times as long")
