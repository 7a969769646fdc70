"""`otio-shots detect`."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from otio_shots.cli.common import Exit, analysis_options, counted, say
from otio_shots.cli.export_options import export_options, format_option, output_option
from otio_shots.cli.jobs import announce, complain, ending_cleanly, job_options, worst
from otio_shots.cli.names import NamesFirst
from otio_shots.cli.progress import DISPLAYS, Display
from otio_shots.exports.formats import default_outputs
from otio_shots.exports.options import ExportOptions
from otio_shots.options import Options

if TYPE_CHECKING:
    from otio_shots.batch.attempt import Result
    from otio_shots.batch.workers import Workers
    from otio_shots.job import Job


def _results(jobs: Sequence[Job], workers: Workers | None, display: Display) -> Iterator[tuple[Job, Result]]:
    from otio_shots.batch.attempt import Frames, attempt

    if workers is None:
        yield from ((job, attempt(job, partial(display.advance, job.video))) for job in jobs)
        return
    for job in jobs:
        workers.submit(job)
    left = len(jobs)
    while left:
        # Windows delivers Ctrl-C only between waits.
        for job, news in workers.news(wait_seconds=0.5):
            if isinstance(news, Frames):
                display.advance(job.video, news)
            else:
                left -= 1
                yield job, news


def _totals(exits: Sequence[Exit], skipped: int) -> str:
    counts = {kind.name.lower(): exits.count(kind) for kind in Exit} | {"skipped": skipped}
    parts = ", ".join(f"{count} {name}" for name, count in counts.items() if count)
    return f"{counted(len(exits) + skipped, 'video')}: {parts}"


@click.command(cls=NamesFirst)
@click.argument("names", metavar="VIDEO...", nargs=-1, required=True, type=Path)
@output_option
@format_option
@click.option("--force", is_flag=True, help="Replace outputs that were edited or are not ours.")
@click.option("--skip-existing", is_flag=True, help="Write only the outputs that are missing.")
@click.option(
    "--progress",
    type=click.Choice(list(DISPLAYS)),
    help="json prints the frames done on standard output.  [default: bar on a terminal]",
)
@job_options
@export_options
@analysis_options
def detect(
    names: tuple[Path, ...],
    outputs: tuple[Path, ...],
    formats: tuple[str, ...],
    force: bool,
    skip_existing: bool,
    progress: str | None,
    output_dir: Path | None,
    jobs: int | None,
    scheduler: str | None,
    quiet: bool,
    export: ExportOptions,
    options: Options,
) -> None:
    """Find the shots and sequences of each VIDEO, and write VIDEO.otio.

    VIDEO is a file, a folder, or a quoted pattern such as 'rushes/**/*.mov'. For a numbered image
    sequence, name any of its images and give --rate.
    """
    from otio_shots.batch.inputs import find_videos, output_folders
    from otio_shots.job import Job

    problems: list[str] = []
    folders = output_folders(find_videos(names, problems.append, images=bool(options.rate)), output_dir)
    if outputs and (len(folders) > 1 or output_dir or formats):
        raise click.UsageError("-o names the outputs of one video; otherwise use --output-dir and --format.")
    for problem in problems:
        complain(problem)
    job_for = partial(Job, options=options, export=export, replace_any=bool(outputs), force=force)
    todo = [
        job_for(video=video, outputs=outputs or default_outputs(video, formats, folder))
        for video, folder in folders.items()
    ]
    exits = []
    with ending_cleanly(), ExitStack() as stack:
        if skip_existing:
            from otio_shots.batch.resume import unfinished

            todo = unfinished(todo)
        workers = None
        if len(todo) > 1 or (todo and scheduler):
            from otio_shots.batch.workers import start_workers

            workers = stack.enter_context(closing(start_workers(jobs, scheduler, complain)))
        style = progress or ("bar" if sys.stderr.isatty() and not quiet else "none")
        display = stack.enter_context(closing(DISPLAYS[style]([job.video for job in todo])))
        for job, result in _results(todo, workers, display):
            with display.finish(job.video):
                exits.append(announce(job.video, result, quiet))
    skipped = len(folders) - len(todo)
    if not quiet and (len(folders) > 1 or skipped):
        say(_totals(exits, skipped))
    sys.exit(Exit.FAILED if problems else worst(exits))
