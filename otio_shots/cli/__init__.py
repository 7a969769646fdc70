"""The command line. It only calls the library, and imports that late so that `--help` is quick."""

from importlib import import_module
from pkgutil import iter_modules

import click

from otio_shots import __version__
from otio_shots.cli import commands


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="otio-shots", message="%(prog)s %(version)s")
def main() -> None:
    """Turn video into an editor's timeline: a clip for each shot, a marker for each sequence."""


for _module in iter_modules(commands.__path__):
    main.add_command(getattr(import_module(f"{commands.__name__}.{_module.name}"), _module.name))
