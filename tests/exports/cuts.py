"""Timelines with known cuts, made without a video."""

import csv
from fractions import Fraction
from itertools import pairwise
from math import inf

from otio_shots.exports.write import write
from otio_shots.sequences.grouping import group
from otio_shots.values import AudioStream, Boundary, Detection, Media, Shot

NTSC_24, NTSC_30, NTSC_60 = (Fraction(rate * 1000, 1001) for rate in (24, 30, 60))
STEREO, MONO = AudioStream(2, 48000), AudioStream(1, 48000)
EDGES = (0, 30, 75, 100, 160, 200, 240)
DISTANCES = (1.0, 4.0, 9.0, 2.0, 6.0)


def detection(edges=EDGES, distances=DISTANCES, *, threshold=7.0, damage=(), **facts):
    """By default six shots in two sequences, of which the first and third share a set-up, and the fifth
    opens with a dissolve."""
    facts = {"path": "/media/film.mov", "rate": Fraction(25), "audio": (STEREO,)} | facts
    media = Media(frames=edges[-1], **{"width": 1280, "height": 720} | facts)
    shots = []
    for index, ((start, end), distance) in enumerate(zip(pairwise(edges), (inf, *distances), strict=True)):
        kind, reach = ("dissolve", 3) if index % 50 == 4 else ("cut", 0)
        boundary = Boundary(start, kind, start - reach, start + reach, 0.75) if index else None
        shots.append(Shot(start, end, boundary, False, distance, index - 2 if index % 4 == 2 else index))
    return Detection(media, tuple(shots), group(tuple(shots), threshold), threshold, tuple(damage))


def long_detection(shots, frames, **facts):
    """Shots of nearly equal length, with a sequence for every ten."""
    edges = [number * frames // shots for number in range(shots + 1)]
    return detection(edges, [1.0 if number % 10 else 9.0 for number in range(1, shots)], **facts)


def saved(output, source=None, **facts):
    write(source or detection(**facts), output)
    return output


def read_rows(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def write_rows(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        table = csv.DictWriter(file, rows[0], **dialect)
        table.writeheader()
        table.writerows(rows)
    return path


def spans(cuts):
    return [(clip.shot.start, clip.shot.end) for clip in cuts.clips]


def marks(cuts):
    return [(sequence.start, sequence.end, sequence.name) for sequence in cuts.sequences]
