"""The programmes with labelled sequences, as the shots and keyframes that the sequencer is given."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, Literal, NamedTuple
from unittest.mock import patch

import numpy as np

from otio_shots.media.container import open_file
from otio_shots.media.reader import VideoReader
from otio_shots.options import Options
from otio_shots.pipeline import analyse_file
from otio_shots.sequences.keyframes import KeyframeSampler
from otio_shots.sequences.sequencer import Sequencer
from otio_shots.sequences.settings import Settings
from otio_shots.values import Boundary, Shot, Thumbnail

LABELS = Path(__file__).with_name("sequence_labels")
FEWEST_SEQUENCES = 4
JOINED_RATE = Fraction(25)


class Scene(NamedTuple):
    """A range of the video with this label file."""

    label: dict[str, Any]
    start: int
    end: int


@dataclass
class Programme:
    """`truth` holds the first frame of each sequence but the first. A "few" is real, with few sequences."""

    name: str
    kind: Literal["real", "joined", "few"]
    scenes: list[Scene]
    rate: Fraction
    frames: int
    truth: list[int]
    shots: list[tuple[Shot, list[Thumbnail]]] = field(default_factory=list)

    def add(self, shot: Shot, keyframes: list[Thumbnail]) -> None:
        self.shots.append((shot, keyframes))

    def sequencer(self, method: str = "adaptive") -> Sequencer:
        sequencer = Sequencer(self.rate, Settings.of(Options(sequence_method=method)))
        for shot, keyframes in self.shots:
            sequencer.add(shot, keyframes)
        return sequencer

    def iou(self, found: Iterable[int]) -> float:
        """Return the mean best overlap of a sequence, from the side of the truth and from the side found."""
        true, ours = (np.array(list(pairwise([0, *starts, self.frames]))) for starts in (self.truth, found))
        low, high = np.minimum(true[:, None], ours), np.maximum(true[:, None], ours)
        overlaps = np.maximum(low[..., 1] - high[..., 0], 0) / (high[..., 1] - low[..., 0])
        return float(overlaps.max(0).mean() + overlaps.max(1).mean()) / 2


def _thumbnails(footage: Path, scenes: list[Scene]) -> Iterator[Thumbnail]:
    position = 0
    for label, start, end in scenes:
        path = footage / label["video"]
        with open_file(path) as container:
            reader = VideoReader(container, str(path), Options.parse(start=f"{start}f", end=f"{end}f"))
            yield from (Thumbnail(t.frame - start + position, t.image) for t in reader.thumbnails())
        position += end - start


def _labelled_boundaries(scenes: list[Scene]) -> Iterator[Boundary]:
    position = 0
    for label, start, end in scenes:
        spans = [(cut, cut, "cut") for cut in label["cuts"]]
        spans += [(span["first"], span["last"], span["kind"]) for span in label["gradual"]]
        if position:
            yield Boundary(position, "cut", position, position, 1)
        shift = position - start
        for first, last, kind in sorted(spans):
            if start < (frame := (first + last + 1) // 2) < end:
                yield Boundary(frame + shift, kind, first + shift, last + shift, 1)
        position += end - start


def _cut_by_labels(programme: Programme, thumbnails: Iterator[Thumbnail], boundaries: list[Boundary]) -> None:
    sampler = KeyframeSampler()
    for opening, closing in pairwise([None, *boundaries, None]):
        shot = Shot(opening.frame if opening else 0, closing.frame if closing else programme.frames, opening)
        for thumbnail in thumbnails:
            sampler.push(thumbnail)
            if thumbnail.frame >= shot.end:
                break
        programme.add(shot, sampler.close(shot, closing))


def _cut_by_detector(programme: Programme, footage: Path, model: Path) -> None:
    """Run the pipeline, and keep what it hands to its sequencer."""
    with patch.object(Sequencer, "add", programme.add):
        analyse_file(footage / programme.scenes[0].label["video"], Options(model=model))


def read_programmes(footage: Path, models: dict[str, Path]) -> list[Programme]:
    """Cut each programme into shots: by the detector if `models` names it, else by the labels."""
    labels = {path.stem: json.loads(path.read_bytes()) for path in sorted(footage.glob("labels/*.json"))}
    real, joined = (json.loads((LABELS / f"{k}.json").read_bytes())["programmes"] for k in ("real", "joined"))
    real = {name: label["sequences"] for name, label in labels.items() if label.get("sequences")} | real
    programmes = []
    for name, truth in real.items():
        whole = Scene(labels[name], 0, labels[name]["frames"])
        kind: Literal["real", "few"] = "real" if len(truth) + 1 >= FEWEST_SEQUENCES else "few"
        programmes.append(Programme(name, kind, [whole], Fraction(whole.label["rate"]), whole.end, truth))
    for name, ranges in joined.items():
        scenes = [Scene(labels[video], start, end) for video, start, end in ranges]
        *truth, frames = accumulate(scene.end - scene.start for scene in scenes)
        programmes.append(Programme(name, "joined", scenes, JOINED_RATE, frames, truth))
    for programme in programmes:
        if programme.name in models:
            _cut_by_detector(programme, footage, models[programme.name])
        else:
            thumbnails = _thumbnails(footage, programme.scenes)
            _cut_by_labels(programme, thumbnails, list(_labelled_boundaries(programme.scenes)))
    return programmes
