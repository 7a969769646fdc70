"""What `detect` and `watch` share: where jobs run, and what is said of each."""

import signal
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from otio_shots.cli.common import Exit, counted, say
from otio_shots.errors import OtioShotsError

if TYPE_CHECKING:
    from otio_shots.batch.attempt import Result

_OPTIONS = (
    click.option(
        "--output-dir",
        metavar="DIR",
        type=Path,
        help="Write here, not beside each video; folders are mirrored.",
    ),
    click.option(
        "-j",
        "--jobs",
        metavar="N",
        type=click.IntRange(1, 1024),
        help="Videos at once.  [default: the cores]",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster of this scheduler."),
    click.option("-q", "--quiet", is_flag=True, help="Print only errors and warnings."),
)


def job_options(command: Callable[..., None]) -> Callable[..., None]:
    """Pass `output_dir`, `jobs`, `scheduler` and `quiet` to a command."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def complain(message: str) -> None:
    say(f"otio-shots: {message}")


@contextmanager
def ending_cleanly() -> Iterator[None]:
    """Let SIGTERM clear up as Ctrl-C does, and an error that stops the whole command be one line."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    except OtioShotsError as error:
        complain(str(error))
        sys.exit(Exit.FAILED)
    finally:
        signal.signal(signal.SIGTERM, before)


def announce(video: Path, result: Result, quiet: bool) -> Exit:
    from otio_shots.batch.attempt import Failure

    if isinstance(result, Failure):
        complain(result.reason)
        return Exit.FAILED
    for damage in result.damage:
        complain(f"{video}: damaged at frames {damage.start}-{damage.end - 1}: {damage.reason}")
    for warning in result.warnings:
        complain(warning)
    if not quiet:
        found = f"{counted(result.shots, 'shot')}, {counted(result.sequences, 'sequence')}"
        say(f"{video}: {found} -> {', '.join(map(str, result.written))}")
    return Exit.DAMAGED if result.damage else Exit.DONE


def worst(exits: Collection[Exit]) -> Exit:
    return Exit.FAILED if Exit.FAILED in exits else max(exits, default=Exit.DONE)
