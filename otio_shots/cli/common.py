"""What the commands share: the options of an analysis, exit codes and messages."""

from collections.abc import Callable
from dataclasses import Field, fields
from enum import IntEnum
from functools import wraps
from typing import Any

import click

from otio_shots.cli.names import printable
from otio_shots.options import Options


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    DAMAGED = 3


def say(message: str) -> None:
    """Print one line to standard error, whatever control characters a file name brings."""
    click.echo(printable(message), err=True)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _as_click_option(option: Field[Any]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def check(context: click.Context, parameter: click.Parameter, value: str | None) -> object:
        try:
            return None if value is None else option.metadata["parse"](value)
        except ValueError as error:
            raise click.BadParameter(f"{value!r}: {error}") from None

    default = "" if option.default in (None, False) else f"  [default: {option.default}]"
    return click.option(
        f"--{option.name.replace('_', '-')}",
        metavar=option.metadata["metavar"],
        is_flag=option.default is False,
        help=option.metadata["help"] + default,
        callback=check,
    )


def analysis_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command each field of `Options` as an option, and pass them to it as one `options`."""

    @wraps(command)
    def with_options(**arguments: Any) -> None:
        options = Options.parse(**{option.name: arguments.pop(option.name) for option in fields(Options)})
        command(options=options, **arguments)

    decorated: Callable[..., None] = with_options
    for option in reversed(fields(Options)):
        decorated = _as_click_option(option)(decorated)
    return decorated
