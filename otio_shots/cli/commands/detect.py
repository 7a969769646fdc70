"""`otio-shots detect`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from otio_shots.cli.common import Exit, analysis_options, counted, say
from otio_shots.errors import OtioShotsError
from otio_shots.options import Options

if TYPE_CHECKING:
    from otio_shots.job import Job


def _run(job: "Job", quiet: bool) -> Exit:
    from tqdm import tqdm

    from otio_shots.job import run_job

    try:
        with tqdm(desc=job.video.name, unit=" frames", leave=False, disable=quiet or None) as bar:

            def progress(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            outcome = run_job(job, progress)
    except OtioShotsError as error:
        say(f"otio-shots: {error}")
        return Exit.FAILED
    for damage in outcome.damage:
        say(f"otio-shots: {job.video}: damaged at frames {damage.start}-{damage.end - 1}: {damage.reason}")
    if not quiet:
        found = f"{counted(outcome.shots, 'shot')}, {counted(outcome.sequences, 'sequence')}"
        say(f"{job.video}: {found} -> {', '.join(map(str, outcome.written))}")
    return Exit.DAMAGED if outcome.damage else Exit.DONE


@click.command()
@click.argument("videos", metavar="VIDEO...", nargs=-1, required=True, type=Path)
@click.option("-o", "--output", "outputs", metavar="FILE", multiple=True, type=Path, help="Write this file.")
@click.option("--output-dir", metavar="DIR", type=Path, help="Write here instead of beside each video.")
@click.option("--force", is_flag=True, help="Replace outputs that were edited or are not ours.")
@click.option("-q", "--quiet", is_flag=True, help="Print only errors.")
@analysis_options
def detect(
    videos: tuple[Path, ...],
    outputs: tuple[Path, ...],
    output_dir: Path | None,
    force: bool,
    quiet: bool,
    options: Options,
) -> None:
    """Find the shots and sequences of each VIDEO, and write VIDEO.otio."""
    from otio_shots.job import Job

    if outputs and (len(videos) > 1 or output_dir):
        raise click.UsageError("-o names the output of one video; for several, use --output-dir alone.")
    exits = set()
    for video in videos:
        chosen = outputs or ((output_dir or video.parent) / f"{video.name}.otio",)
        job = Job(video=video, outputs=chosen, options=options, replace_any=force or bool(outputs))
        exits.add(_run(job, quiet))
    sys.exit(Exit.FAILED if Exit.FAILED in exits else max(exits))
