"""The options that say what to write, shared by every command that writes a timeline."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from otio_shots.errors import OptionError
from otio_shots.exports.formats import FORMATS, format_of, parse_formats
from otio_shots.exports.options import CLIP_NAMES, PATH_STYLES, ExportOptions, parse_path_map

Command = Callable[..., None]


def _each(parse: Callable[[Any], Any]) -> Callable[[click.Context, click.Parameter, Any], tuple[Any, ...]]:
    def check(context: click.Context, parameter: click.Parameter, values: Any) -> tuple[Any, ...]:
        try:
            return tuple(dict.fromkeys(map(parse, values)))
        except OptionError as error:
            raise click.BadParameter(str(error)) from None

    return check


def _output(path: Path) -> Path:
    format_of(path)
    return path


def _formats(context: click.Context, parameter: click.Parameter, lists: tuple[str, ...]) -> tuple[str, ...]:
    return _each(parse_formats)(context, parameter, [",".join(lists)])[0] if lists else ()


# Passes `outputs`: the paths, each with a known suffix.
output_option = click.option(
    "-o",
    "--output",
    "outputs",
    metavar="FILE",
    multiple=True,
    type=Path,
    callback=_each(_output),
    help="Write this file, in the format of its suffix. May be repeated.",
)

# Passes `formats`: the names for `default_outputs`, and none if the option was not given.
format_option = click.option(
    "--format",
    "formats",
    metavar="LIST",
    multiple=True,
    callback=_formats,
    help=f"Formats to write, with commas between them: {', '.join(FORMATS)}.",
)

_RELINKING = (
    click.option(
        "--paths",
        type=click.Choice(PATH_STYLES),
        default="absolute",
        show_default=True,
        help="How the timeline names its media.",
    ),
    click.option(
        "--path-map",
        metavar="FROM=TO",
        multiple=True,
        callback=_each(parse_path_map),
        help="Name media under FROM as under TO, where the editor mounts it. May be repeated.",
    ),
    click.option(
        "--timecode",
        metavar="HH:MM:SS:FF",
        help="Timecode of the media's first frame, in place of the embedded one; ;FF means drop-frame.",
    ),
    click.option(
        "--clip-names",
        type=click.Choice(CLIP_NAMES),
        default="shot",
        show_default=True,
        help="Name clips after their shot, or after the media file.",
    ),
)


def export_options(command: Command) -> Command:
    """Give a command the relinking options and `--timecode`, and pass them to it as one `export`."""

    @wraps(command)
    def with_export(**arguments: Any) -> None:
        try:
            export = ExportOptions(
                **{option.name: arguments.pop(option.name) for option in fields(ExportOptions)}
            )
        except OptionError as error:
            raise click.UsageError(str(error)) from None
        command(export=export, **arguments)

    decorated: Command = with_export
    for option in reversed(_RELINKING):
        decorated = option(decorated)
    return decorated
