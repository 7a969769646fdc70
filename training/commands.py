"""Train the detector on a folder of labelled footage, or cross-validate it."""

from collections.abc import Callable
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import click
import cv2
import numpy as np
import torch
from threadpoolctl import threadpool_limits

from otio_shots.exports.write import write
from otio_shots.options import Options
from otio_shots.outputs import replacing
from otio_shots.pipeline import Analysis
from otio_shots.values import Media, Thumbnail
from training.dataset import FOLDS, fold_weights, split_into_folds, unseen_weights
from training.fit_judge import fit_judge
from training.footage import DEFAULT_CACHE, Video, load_footage
from training.matching import find_errors
from training.stages import Stages


def _use_one_core() -> None:
    cv2.setNumThreads(0)
    torch.set_num_threads(1)
    threadpool_limits(1)


def _workers() -> Executor:
    return ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=_use_one_core)


def _prepare(pool: Executor, stages: Stages) -> None:
    """Both commands share every costly stage, so the second of them is quick."""
    folds = list(range(FOLDS))
    for stage, parts in ((stages.examples, folds), (stages.proposer, [*folds, None]), (stages.cases, folds)):
        for done, _ in enumerate(pool.map(stage, parts), 1):
            click.echo(f"{stage.__name__}: {done} of {len(parts)}", err=True)


def _save_model(stages: Stages, without: tuple[str, ...], held_out: int | None, path: Path) -> None:
    cases = [stages.cases(fold) for fold in range(FOLDS) if fold != held_out]
    weights: dict[str, Any] = stages.proposer(held_out) | fit_judge(cases, stages.seed, without)
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez_compressed(file, **weights)


def _count_errors(folder: Path, video: Video, model: Path) -> int:
    analysis = Analysis(video.rate, Options(model=model), provisional=False)
    for frame, image in enumerate(video.thumbnails()):
        analysis.push(Thumbnail(frame, image))
    analysis.finish(video.frames)
    detection = analysis.detection(Media(str(video.path.absolute()), video.rate, video.frames, 0, 0))
    write(detection, [folder / f"{video.path.name}.otio"])
    errors = find_errors(video.spans, [shot.start for shot in detection.shots[1:]])
    return len(errors.missed) + len(errors.false)


def _stages(
    footage: Path, leave_out: tuple[str, ...], cache: Path, **settings: int
) -> tuple[Stages, list[list[Video]]]:
    videos = load_footage(footage, cache)
    if unknown := set(leave_out) - {video.name for video in videos}:
        raise click.BadParameter(f"no such video: {', '.join(unknown)}", param_hint="--leave-out")
    folds = split_into_folds(videos)
    teaching = [[video for video in fold if video.name not in leave_out] for fold in folds]
    if not all(teaching):
        raise click.ClickException(f"{footage}: training needs a video for each of {FOLDS} folds")
    return Stages(teaching, cache=cache, **settings), folds


def _training_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.argument("footage", type=Path),
        click.option("--leave-out", multiple=True, metavar="NAME", help="A video not to learn from."),
        click.option("--programmes", default=320, help="Synthetic programmes cut from each fold."),
        click.option("--steps", default=5500, help="Steps of fitting the proposer."),
        click.option("--seed", default=0),
        click.option("--cache", type=Path, default=DEFAULT_CACHE, help="Takes 55 kB for each frame."),
    ):
        command = option(command)
    return command


@click.group(help=__doc__, context_settings={"show_default": True})
def main() -> None:
    pass


@main.command()
@_training_options
@click.option("-o", "--output", type=Path, required=True, help="The weights, for --model.")
def train(output: Path, **settings: Any) -> None:
    """Learn from all of FOOTAGE."""
    stages, _ = _stages(**settings)
    with _workers() as pool:
        _prepare(pool, stages)
        pool.submit(_save_model, stages, (), None, output).result()


@main.command()
@_training_options
@click.option("--output-dir", type=Path, required=True, help="Gets each fold's weights and each timeline.")
@click.option("--without", multiple=True, type=click.Choice(["picture", "keypoints", "ensemble"]))
def cross_validate(output_dir: Path, without: tuple[str, ...], **settings: Any) -> None:
    """Analyse each video of FOOTAGE with weights from the other folds."""
    stages, folds = _stages(**settings)
    output_dir.mkdir(parents=True, exist_ok=True)
    models = [fold_weights(output_dir, fold) for fold in range(FOLDS)]
    model_of = unseen_weights(folds, output_dir)
    with _workers() as pool:
        _prepare(pool, stages)
        list(pool.map(partial(_save_model, stages, without), range(FOLDS), models))
        errors = list(pool.map(partial(_count_errors, output_dir), model_of, model_of.values()))
    for video, count in zip(model_of, errors, strict=True):
        click.echo(f"{count:4} errors  {model_of[video].name}  {video.name}")
    click.echo(f"{sum(errors):4} errors in all")
