"""`otio-shots watch`."""

import json
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from otio_shots.cli.common import Exit, analysis_options, say
from otio_shots.cli.export_options import export_options, format_option
from otio_shots.cli.jobs import announce, complain, ending_cleanly, job_options, worst
from otio_shots.cli.names import NamesFirst, printable
from otio_shots.exports.formats import check_installed, default_outputs
from otio_shots.exports.options import ExportOptions
from otio_shots.options import Options

if TYPE_CHECKING:
    from otio_shots.watcher.places import Places

_DAY_SECONDS = 86400


def _print_status(places: Places, as_json: bool) -> None:
    from otio_shots.watcher.status import survey

    for name, (_, status, reason) in survey(places, complain).items():
        if as_json:
            click.echo(json.dumps({"video": name, "status": status, "reason": reason or None}))
        else:
            click.echo(printable(f"{status:8} {name}{reason and ': '}{reason}"))


@click.command(cls=NamesFirst)
@click.argument("folder", type=Path)
@format_option
@click.option("--once", is_flag=True, help="Do what is there, and exit.")
@click.option("--status", is_flag=True, help="List each video as done, damaged, failed or pending, and exit.")
@click.option("--json", "as_json", is_flag=True, help="Print the --status as JSON Lines.")
@click.option("--retry-failed", is_flag=True, help="Give failed and damaged videos another try.")
@click.option(
    "--settle",
    metavar="SECONDS",
    type=click.FloatRange(0, _DAY_SECONDS),
    default=2,
    show_default=True,
    help="How long a file must be still.",
)
@click.option(
    "--rescan",
    metavar="SECONDS",
    type=click.FloatRange(0.1, _DAY_SECONDS),
    help="Time between scans.  [default: 2, and more for a large folder]",
)
@click.option("--state", "state_file", metavar="FILE", type=Path, help="Keep the record of done work here.")
@job_options
@export_options
@analysis_options
def watch(
    folder: Path,
    formats: tuple[str, ...],
    once: bool,
    status: bool,
    as_json: bool,
    retry_failed: bool,
    settle: float,
    rescan: float | None,
    state_file: Path | None,
    output_dir: Path | None,
    jobs: int | None,
    scheduler: str | None,
    quiet: bool,
    export: ExportOptions,
    options: Options,
) -> None:
    """Write a timeline for each video that arrives in FOLDER or below it."""
    from otio_shots.watcher.places import Places

    def work(places: Places) -> Exit:
        from otio_shots.batch.workers import start_workers
        from otio_shots.job import Job
        from otio_shots.watcher.loop import Watcher
        from otio_shots.watcher.turn import turn

        def make_job(video: Path, place: Path) -> Job:
            return Job(
                video=video, outputs=default_outputs(video, formats, place), options=options, export=export
            )

        for name in formats:
            check_installed(name, places.output_dir)
        with turn(places, complain, once=once) as state:
            if state is None:
                return Exit.DONE
            if retry_failed:
                state.reopen_failed()
            with closing(start_workers(jobs, scheduler, complain)) as workers:
                watcher = Watcher(places, state, workers, make_job, complain, settle)
                if not once and not quiet:
                    say(f"{folder}: watching")
                results = watcher.once() if once else watcher.forever(rescan)
                return worst({announce(video, result, quiet) for video, result in results})

    if as_json and not status:
        raise click.UsageError("--json goes with --status.")
    try:
        with ending_cleanly():
            places = Places.of(folder, output_dir, state_file)
            if status:
                _print_status(places, as_json)
            else:
                sys.exit(work(places))
    except KeyboardInterrupt:
        # That is how a watcher is meant to end; only `--once` leaves work undone.
        if once or status:
            raise
