"""`otio-shots stream`."""

import json
import signal
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from itertools import chain, islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click

from otio_shots.cli.common import Exit, analysis_options, say
from otio_shots.cli.export_options import export_options, output_option
from otio_shots.errors import OptionError, OtioShotsError, OutputError
from otio_shots.exports.options import ExportOptions
from otio_shots.options import Options

if TYPE_CHECKING:
    from otio_shots.live.run import Run

_MESSAGES = {
    "reconnecting": "{source}: {reason}; reconnecting (attempt {attempt})",
    "damage": "{source}: damaged at frame {start}: {reason}",
    "warning": "{message}",
}


@contextmanager
def _stopping_on_signals(run: Run) -> Iterator[None]:
    """A second signal is harmless too: a terminal and a wrapper script may each send one."""
    names = [name for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    before = {getattr(signal, name): signal.getsignal(getattr(signal, name)) for name in names}
    for number, handler in before.items():
        # That is how nohup protects a program.
        if handler is not signal.SIG_IGN or number == signal.SIGINT:
            signal.signal(number, lambda *_: run.stop())
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _report(run: Run, path: Path | None, quiet: bool) -> Exit:
    from otio_shots.media.streams.pipe import is_closed_pipe

    # A source that cannot be opened leaves the events of an earlier run as they are.
    first = list(islice(run.events, 1))
    result = Exit.DONE
    try:
        with _lines(path if first else None) as lines:
            for event in chain(first, run.events):
                if event["event"] in _MESSAGES and not quiet:
                    say(f"otio-shots: {_MESSAGES[event['event']].format(source=run.name, **event)}")
                result = Exit.DAMAGED if event.get("damaged") else result
                print(json.dumps(event), file=lines, flush=True)
    except OtioShotsError:
        raise
    except OSError as error:
        if path is None:
            # Or Python would try again at exit, and complain.
            with suppress(OSError):
                sys.stdout.close()
        if not is_closed_pipe(error):
            reason = str(error.strerror).lower()
            raise OutputError(f"{path or 'standard output'}: cannot be written: {reason}") from None
    return result


def _lines(path: Path | None) -> AbstractContextManager[IO[str]]:
    if path is None:
        return nullcontext(sys.stdout)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.open("w", encoding="ascii", newline="\n")


@click.command()
@click.argument("source")
@output_option
@click.option(
    "--record",
    metavar="FILE",
    help="Copy the stream to this .ts, .mkv, .mp4, .mov or .nut file, or pass it to standard output with -.",
)
@click.option("--events", metavar="FILE", type=Path, help="Write the events here, not to standard output.")
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=float,
    help="Take this long with no data for a stall; inf waits.  [default: 10 for a URL, 30 for a pipe]",
)
@click.option(
    "--reconnect",
    metavar="SECONDS",
    type=float,
    default=60,
    show_default=True,
    help="Go on trying for this long when a live URL is lost; 0 gives up at once, inf never.",
)
@click.option("--force", is_flag=True, help="Replace a recording that exists.")
@click.option("-q", "--quiet", is_flag=True, help="Print only errors to standard error.")
@export_options
@analysis_options
def stream(
    source: str,
    outputs: tuple[Path, ...],
    record: str | None,
    events: Path | None,
    quiet: bool,
    options: Options,
    export: ExportOptions,
    **settings: Any,
) -> None:
    """Report the shots of SOURCE as they happen, as JSON Lines. SOURCE is a file, a URL or - for a pipe."""
    from otio_shots.live.run import Run
    from otio_shots.outputs import check_writable

    events = None if events == Path("-") else events
    if record == "-" and (events is None or sys.stdout.isatty()):
        raise click.UsageError("--record - takes standard output: pipe it on, and give --events FILE.")
    if events and events.resolve() in [path.resolve() for path in (*outputs, Path(record or "-"))]:
        raise click.UsageError(f"{events} cannot hold both the events and something else.")
    copy: Path | IO[bytes] | None = Path(record) if record else None
    if record == "-":
        # Unbuffered, so that nothing is left to flush at exit if the reader has gone.
        copy = getattr(sys.stdout.buffer, "raw", sys.stdout.buffer)
    try:
        run = Run(source, options, outputs=outputs, export=export, record=copy, **settings)
        # A named pipe or a device needs no folder that we may write to.
        if events and (not events.exists() or events.is_file() or events.is_dir()):
            check_writable(events, replace_any=True, source=Path(run.location))
        with _stopping_on_signals(run), closing(run):
            result = _report(run, events, quiet)
    except OptionError as error:
        raise click.UsageError(str(error)) from None
    except OtioShotsError as error:
        say(f"otio-shots: {error}")
        result = Exit.FAILED
    sys.exit(result)
