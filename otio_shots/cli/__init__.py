"""The command line. It only calls the library, and imports that late so that `--help` is quick."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import click

from otio_shots import __version__
from otio_shots.cli import commands


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        # On Windows click would take `clip[1].mp4` for a pattern. `detect` expands patterns itself.
        return super().main(*arguments, **options, windows_expand_args=False)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(__version__, prog_name="otio-shots", message="%(prog)s %(version)s")
def main() -> None:
    """Turn video into an editor's timeline: a clip for each shot, a marker for each sequence."""


for _module in iter_modules(commands.__path__):
    main.add_command(getattr(import_module(f"{commands.__name__}.{_module.name}"), _module.name))
