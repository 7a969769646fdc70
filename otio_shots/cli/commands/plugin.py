"""`otio-shots plugin`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from pathlib import Path

import click

from otio_shots.cli.common import Exit, say
from otio_shots.editors import install as installer
from otio_shots.errors import OtioShotsError


@click.group()
def plugin() -> None:
    """Install or remove the plugin for Blender or DaVinci Resolve."""


@contextmanager
def _reporting() -> Iterator[None]:
    try:
        yield
    except OtioShotsError as error:
        say(f"otio-shots: {error}")
        sys.exit(Exit.FAILED)


def _subcommand(action: Callable[[installer.Plugin, list[Path], bool], None]) -> click.Command:
    @plugin.command()
    @click.argument("editor", type=click.Choice(list(installer.PLUGINS), case_sensitive=False))
    @click.option("--folder", metavar="DIR", type=Path, help="The editor's add-ons or scripts folder.")
    @click.option("--force", is_flag=True, help="Include files that were edited or are not ours.")
    @wraps(action)
    def command(editor: str, folder: Path | None, force: bool) -> None:
        chosen = installer.PLUGINS[editor]
        with _reporting():
            action(chosen, [folder] if folder else chosen.folders(), force)

    return command


@_subcommand
def install(chosen: installer.Plugin, folders: list[Path], force: bool) -> None:
    """Put the plugin where the editor looks for it, or update it."""
    installer.install(chosen, folders, force=force)
    for folder in folders:
        say(f"Installed in {folder / chosen.subfolder}")
    say(chosen.next_step)


@_subcommand
def uninstall(chosen: installer.Plugin, folders: list[Path], force: bool) -> None:
    """Remove the plugin."""
    emptied = installer.uninstall(chosen, folders, force=force)
    for folder in emptied:
        say(f"Removed from {folder}")
    if not emptied:
        say(f"Not installed in {', '.join(map(str, folders))}")


@plugin.command(hidden=True)
@click.argument("video", type=Path)
@click.argument("output", type=Path)
@click.argument("options", nargs=-1)
def analyse(video: Path, output: Path, options: tuple[str, ...]) -> None:
    """Run detect for the Blender add-on. OUTPUT lies in a folder of its own, and exists only on success."""
    from otio_shots.cli.commands.detect import detect
    from otio_shots.editors.timestamps import in_timestamps
    from otio_shots.outputs import write_file

    cut_list = output.with_suffix(".frames.json")
    arguments = [*options, "--quiet", "--progress", "json", "-o", str(cut_list), "--", str(video)]
    with suppress(SystemExit):
        detect.main(arguments, "otio-shots detect")
    if not cut_list.exists():
        sys.exit(Exit.FAILED)
    with _reporting():
        write_file(output, json.dumps(in_timestamps(video, json.loads(cut_list.read_bytes()))).encode())
