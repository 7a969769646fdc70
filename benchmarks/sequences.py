"""How well sequences match the labels, with each programme left out of the fitting.

python -m benchmarks.sequences FOOTAGE [--fold-weights DIR]
"""

from pathlib import Path

import click
import numpy as np

from benchmarks.sequence_fit import Example, fit, left_out, score
from benchmarks.sequence_programmes import Programme, read_programmes
from otio_shots.sequences.chances import Model
from otio_shots.sequences.provisional import ProvisionalSequences
from otio_shots.sequences.sequencer import Sequencer
from training.dataset import split_into_folds, unseen_weights
from training.footage import DEFAULT_CACHE, load_footage

THRESHOLDS = range(2, 200, 2)


def streamed(example: Example, model: Model) -> float:
    """Score the provisional sequences."""
    sequencer = Sequencer(example.programme.rate, example.sequencer.settings, model)
    provisional, found = ProvisionalSequences(sequencer, 0), []
    for shot, keyframes in example.programme.shots:
        sequencer.add(shot, keyframes)
        found += provisional.advance()
    found += provisional.finish(example.programme.frames)
    return example.programme.iou(sequence.start for sequence in found[1:])


def preset(programmes: list[Programme], method: str) -> list[float]:
    """Score each programme at the threshold that is best for the other real ones."""
    scores = []
    for programme in programmes:
        sequencer = programme.sequencer(method)
        distances = sequencer.verdict().distances
        scores.append([score(programme, sequencer, distances, threshold) for threshold in THRESHOLDS])
    real = np.array(scores) * [[programme.kind == "real"] for programme in programmes]
    print(f"Best threshold of {method} on all: {THRESHOLDS[real.sum(0).argmax()]}")
    return [row[(real.sum(0) - own).argmax()] for row, own in zip(scores, real, strict=True)]


def every_minute(programme: Programme) -> float:
    minute = round(60 * programme.rate)
    return programme.iou(range(minute, programme.frames, minute))


def print_table(programmes: list[Programme], columns: dict[str, list[float]]) -> None:
    scores = np.array(list(columns.values())).T
    rows = {f"{programme.name} ({programme.kind})": [row] for row, programme in enumerate(programmes)}
    for kind in ("real", "joined", "few"):
        rows[f"MEAN of {kind}"] = [row for row, programme in enumerate(programmes) if programme.kind == kind]
    rows["MEAN of those labelled in the footage"] = [
        row for row in rows["MEAN of real"] if programmes[row].scenes[0].label.get("sequences")
    ]
    print(" " * 40 + "".join(f"{name:>10}" for name in columns))
    for name, members in rows.items():
        print(f"{name:40}" + "".join(f"{value:10.3f}" for value in scores[members].mean(0)))


def report(programmes: list[Programme]) -> None:
    examples = [Example(programme, programme.sequencer()) for programme in programmes]
    judged = list(zip(examples, left_out(examples), strict=True))
    columns = {
        "adaptive": [example.iou(model) for example, model in judged],
        "streamed": [streamed(example, model) for example, model in judged],
        **{method: preset(programmes, method) for method in ("o1", "o2", "o3")},
        "60 s": [every_minute(programme) for programme in programmes],
    }
    print_table(programmes, columns)
    print("Fitted on all:", fit(examples))


@click.command(help=__doc__)
@click.argument("footage", type=Path)
@click.option(
    "--fold-weights", type=Path, help="Detect the shots of real programmes, in place of their labels."
)
def main(footage: Path, fold_weights: Path | None) -> None:
    folds = split_into_folds(load_footage(footage, DEFAULT_CACHE))
    models = unseen_weights(folds, fold_weights) if fold_weights else {}
    report(read_programmes(footage, {video.name: model for video, model in models.items()}))


if __name__ == "__main__":
    main()
