"""`otio-shots export`."""

import sys
from pathlib import Path

import click

from otio_shots.cli.common import Exit, counted, say
from otio_shots.cli.export_options import export_options, output_option
from otio_shots.cli.jobs import complain
from otio_shots.cli.names import NamesFirst
from otio_shots.errors import OtioShotsError
from otio_shots.exports.options import ExportOptions


@click.command(cls=NamesFirst)
@click.argument("timeline", type=Path)
@output_option
@click.option(
    "--sequence-threshold",
    "threshold",
    metavar="X",
    type=click.FloatRange(0, 1e9),
    help="Regroup: start a sequence where the stored breaking distance is above X.",
)
@click.option("--sequences", "count", metavar="N", type=click.IntRange(1), help="Regroup into N sequences.")
@export_options
@click.option("--force", is_flag=True, help="Let the further parts of a long EDL replace any file.")
@click.option("-q", "--quiet", is_flag=True, help="Print only errors and warnings.")
def export(
    timeline: Path,
    outputs: tuple[Path, ...],
    threshold: float | None,
    count: int | None,
    export: ExportOptions,
    force: bool,
    quiet: bool,
) -> None:
    """Convert TIMELINE, a .otio, .json or .csv file that may have been edited, without the video."""
    if not outputs:
        raise click.UsageError("Name at least one file to write with -o.")
    if threshold is not None and count is not None:
        raise click.UsageError("Give --sequence-threshold or --sequences, not both.")
    from otio_shots.exports.load import load, regrouped
    from otio_shots.exports.write import write
    from otio_shots.outputs import is_our_unedited_output

    try:
        cuts, whole = load(timeline)
        edited = not is_our_unedited_output(timeline)
        if threshold is not None or count is not None:
            cuts, edited = regrouped(cuts, whole, timeline, threshold=threshold, count=count), True
        written = write(cuts, outputs, export, timeline=whole, force=force, edited=edited)
    except OtioShotsError as error:
        complain(str(error))
        sys.exit(Exit.FAILED)
    for warning in written.warnings:
        complain(warning)
    if count is not None and count != len(cuts.sequences):
        reason = "it has too few shots" if len(cuts.sequences) < count else "those set by hand are kept"
        complain(f"{timeline}: cannot be made into {counted(count, 'sequence')}: {reason}")
    if not quiet:
        found = f"{counted(len(cuts.clips), 'shot')}, {counted(len(cuts.sequences), 'sequence')}"
        say(f"{timeline}: {found} -> {', '.join(map(str, written.paths))}")
