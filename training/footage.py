"""Labelled footage, decoded once into a cache of thumbnails."""

import json
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from otio_shots.media.container import open_file
from otio_shots.media.reader import VideoReader
from otio_shots.options import Options
from otio_shots.outputs import replacing
from otio_shots.values import Pixels

DEFAULT_CACHE = Path(".cache/training")


class Span(NamedTuple):
    """The mixed frames `start` to `end` of a transition; for a cut both are its frame."""

    kind: str
    start: int
    end: int


@dataclass(frozen=True)
class Video:
    name: str
    path: Path
    rate: Fraction
    frames: int
    transitions: tuple[Span, ...]
    ignored: tuple[Span, ...]
    cache: Path

    def thumbnails(self, *, deblock: bool = True) -> Pixels:
        """Return every frame, mapped from the cache; without `deblock`, as large video is decoded."""
        stamp = self.path.stat()
        path = self.cache / f"{self.name}-{stamp.st_size}-{'deblocked' if deblock else 'blocky'}.npy"
        if not path.exists():
            with open_file(self.path) as container:
                reader = VideoReader(container, self.name, Options(), deblock=deblock)
                seen = list(reader.thumbnails())
            shown = np.searchsorted([thumbnail.frame for thumbnail in seen], range(self.frames), "right") - 1
            with replacing(path) as temporary, temporary.open("wb") as file:
                np.save(file, np.stack([seen[index].image for index in shown]))
        return np.asarray(np.load(path, mmap_mode="r"))

    @property
    def spans(self) -> list[Span]:
        return [*self.transitions, *self.ignored]

    @cached_property
    def shots(self) -> list[range]:
        """Return the runs of frames that hold no transition and no doubt."""
        free = []
        start = 0
        for span in sorted(self.spans, key=lambda span: span.start):
            margin = 0 if span.kind == "cut" else 3
            free.append(range(start, span.start - margin))
            start = max(start, span.end + margin)
        return [frames for frames in [*free, range(start, self.frames)] if frames]


def load_footage(folder: Path, cache: Path) -> list[Video]:
    """Read `labels/NAME.json` for each video of the folder."""
    cache.mkdir(parents=True, exist_ok=True)
    videos = []
    for path in sorted((folder / "labels").glob("*.json")):
        label = json.loads(path.read_bytes())
        transitions = [Span("cut", frame, frame) for frame in label["cuts"]]
        transitions += [
            Span(span["kind"], span["first"], span["last"] + 1) for span in label.get("gradual", [])
        ]
        videos.append(
            Video(
                name=path.stem,
                path=folder / label["video"],
                rate=Fraction(label["rate"]),
                frames=label["frames"],
                transitions=tuple(sorted(transitions, key=lambda span: span.start)),
                ignored=tuple(Span("ignored", first, last + 1) for first, last in label.get("ignore", [])),
                cache=cache,
            )
        )
    if not videos:
        raise SystemExit(f"{folder}: holds no labels/*.json")
    return videos
