"""`otio-shots export`."""

import sys
from pathlib import Path

import click

from otio_shots.cli.common import Exit, counted, say
from otio_shots.cli.export_options import export_options, output_option
from otio_shots.errors import OtioShotsError
from otio_shots.exports.options import ExportOptions


@click.command()
@click.argument("timeline", type=Path)
@output_option
@export_options
@click.option("--force", is_flag=True, help="Let the further parts of a long EDL replace any file.")
@click.option("-q", "--quiet", is_flag=True, help="Print only errors and warnings.")
def export(
    timeline: Path, outputs: tuple[Path, ...], export: ExportOptions, force: bool, quiet: bool
) -> None:
    """Convert TIMELINE, a .otio, .json or .csv file that may have been edited, without the video."""
    if not outputs:
        raise click.UsageError("Name at least one file to write with -o.")
    from otio_shots.exports.load import load
    from otio_shots.exports.write import write
    from otio_shots.outputs import is_our_unedited_output

    try:
        cuts, whole = load(timeline)
        edited = not is_our_unedited_output(timeline)
        written = write(cuts if whole is None else whole, outputs, export, force=force, edited=edited)
    except OtioShotsError as error:
        say(f"otio-shots: {error}")
        sys.exit(Exit.FAILED)
    for warning in written.warnings:
        say(f"otio-shots: {warning}")
    if not quiet:
        found = f"{counted(len(cuts.clips), 'shot')}, {counted(len(cuts.sequences), 'sequence')}"
        say(f"{timeline}: {found} -> {', '.join(map(str, written.paths))}")
