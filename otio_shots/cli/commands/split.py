"""`otio-shots split`."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from otio_shots.cli.common import Exit, counted, say
from otio_shots.errors import InputError, OptionError, OtioShotsError
from otio_shots.split.options import CODECS, IMAGE_FORMATS, PRESETS, UNITS, SplitOptions

if TYPE_CHECKING:
    from otio_shots.timeline.cutlist import CutList

_DEFAULTS = SplitOptions()


def _with_source(cuts: CutList, source: Path, timeline: Path) -> CutList:
    if len(cuts.sources) > 1:
        raise InputError(f"{timeline}: --source names one video, and it uses {len(cuts.sources)}")
    media = replace(cuts.sources[0], path=str(source))
    return replace(cuts, clips=tuple(replace(clip, media=media) for clip in cuts.clips))


@click.command(context_settings={"show_default": True})
@click.argument("timeline", type=Path)
@click.option("--output-dir", metavar="DIR", type=Path, required=True, help="Write the files here.")
@click.option("--by", type=click.Choice(UNITS), default=_DEFAULTS.by, help="What each file holds.")
@click.option(
    "--codec",
    type=click.Choice(CODECS),
    default=_DEFAULTS.codec,
    help="auto copies an intra-only source, and encodes any other as H.264.",
)
@click.option(
    "--crf", type=click.IntRange(0, 51), default=_DEFAULTS.crf, help="H.264 quality; lower is better."
)
@click.option(
    "--preset",
    type=click.Choice(PRESETS),
    metavar="NAME",
    default=_DEFAULTS.preset,
    help="x264's speed preset.",
)
@click.option("--stills", is_flag=True, help="Write a sharp, typical image in place of each clip.")
@click.option(
    "--image-format", type=click.Choice(IMAGE_FORMATS), default=_DEFAULTS.image_format, help="For stills."
)
@click.option("--skip-black", is_flag=True, help="Leave out black shots.")
@click.option("--skip-transitions", is_flag=True, help="Leave out the frames of dissolves, fades and wipes.")
@click.option(
    "--name",
    metavar="TEMPLATE",
    default=_DEFAULTS.name,
    help="File names, without the suffix. Also: {name} {shot} {sequence} {sequence_name} {setup} "
    "{start} {end} {timecode}, and / for folders.",
)
@click.option("--source", metavar="VIDEO", type=Path, help="Read this file, where the video has moved.")
@click.option("--force", is_flag=True, help="Replace files that exist.")
@click.option("-q", "--quiet", is_flag=True, help="Print only errors and warnings.")
def split(timeline: Path, output_dir: Path, source: Path | None, quiet: bool, **choices: Any) -> None:
    """Write a clip, or a still, for each shot or sequence of TIMELINE: a .otio, .json or .csv file."""
    from tqdm import tqdm

    from otio_shots.exports.load import load_cut_list
    from otio_shots.split import run

    options = SplitOptions(**choices)
    try:
        cuts = load_cut_list(timeline)
        cuts = _with_source(cuts, source, timeline) if source else cuts
        with tqdm(desc=timeline.name, unit=" frames", leave=False, disable=quiet or None) as bar:

            def progress(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            written = run.split(cuts, str(timeline), output_dir, options, progress)
    except OptionError as error:
        raise click.UsageError(str(error)) from None
    except OtioShotsError as error:
        say(f"otio-shots: {error}")
        sys.exit(Exit.FAILED)
    for note in cuts.notes:
        say(f"otio-shots: {timeline}: {note}")
    for damage in cuts.damage:
        frames = f"{damage.start}-{damage.end - 1}"
        say(f"otio-shots: {cuts.sources[0].path}: damaged at frames {frames}: {damage.reason}")
    if not quiet:
        say(f"{timeline}: {counted(len(written), 'still' if options.stills else 'clip')} -> {output_dir}")
    sys.exit(Exit.DAMAGED if cuts.damage else Exit.DONE)
