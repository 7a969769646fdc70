"""Copying a plugin into an editor's folders, and taking it out again."""

import re
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from otio_shots.editors.folders import blender_folders, resolve_folders
from otio_shots.errors import OutputError
from otio_shots.outputs import BLANK_SEAL, check_writable, write_files

# An editor started from the desktop has its own PATH and may set PYTHONHOME, so name this Python in full
# and have it ignore the environment and the working folder.
COMMAND = (sys.executable, "-E", "-P", "-X", "utf8", "-m", "otio_shots")
_DEFAULT_COMMAND = re.compile(r'(?<=COMMAND = )(. ?)"otio-shots"')


def _lua_string(text: str) -> str:
    plain = re.compile(rb"[\w /.:-]")
    units = (bytes([byte]) for byte in text.encode(errors="surrogateescape"))
    return '"' + "".join(u.decode() if plain.match(u) else f"\\{u[0]:03d}" for u in units) + '"'


@dataclass(frozen=True, kw_only=True)
class Plugin:
    """`source` matches its files under plugins/, and `subfolder` is where they go in an editor's folder."""

    source: str
    subfolder: str
    comment: str
    quote: Callable[[str], str]
    folders: Callable[[], list[Path]]
    next_step: str


PLUGINS = {
    "blender": Plugin(
        source="blender/*.py",
        subfolder="otio_shots_blender",
        comment="#",
        quote=ascii,
        folders=blender_folders,
        next_step="Restart Blender and enable Detect Shots in Edit > Preferences > Add-ons.",
    ),
    "resolve": Plugin(
        source="resolve/*.lua",
        subfolder="",
        comment="--",
        quote=_lua_string,
        folders=resolve_folders,
        next_step="Select clips in the media pool and choose Workspace > Scripts > Detect Shots.",
    ),
}


def _sources(plugin: Plugin) -> list[Path]:
    # A wheel carries plugins/ in this package; an editable install has it at the top of the checkout.
    here = Path(__file__).parent
    root = here / "plugins" if (here / "plugins").is_dir() else here.parents[1] / "plugins"
    return sorted(root.glob(plugin.source))


def _installed_text(plugin: Plugin, source: Path) -> str:
    words = ", ".join(map(plugin.quote, COMMAND))
    text = _DEFAULT_COMMAND.sub(lambda match: match[1] + words, source.read_text("utf-8"))
    return f"{text}\n{plugin.comment} {BLANK_SEAL}\n"


def _checked_targets(plugin: Plugin, folders: Sequence[Path], force: bool) -> dict[Path, Path]:
    targets = {
        folder / plugin.subfolder / source.name: source for folder in folders for source in _sources(plugin)
    }
    for target, source in targets.items():
        check_writable(target, replace_any=force, source=source)
    return targets


def install(plugin: Plugin, folders: Sequence[Path], *, force: bool = False) -> None:
    """Write the plugin into each folder. If any file there was edited or is not ours, write nothing."""
    targets = _checked_targets(plugin, folders, force)
    write_files({target: _installed_text(plugin, source).encode() for target, source in targets.items()})


def uninstall(plugin: Plugin, folders: Sequence[Path], *, force: bool = False) -> list[Path]:
    """Remove the plugin's files, and return the folders that held any."""
    present = [target for target in _checked_targets(plugin, folders, force) if target.exists()]
    for target in present:
        try:
            target.unlink()
        except OSError as error:
            raise OutputError(f"{target}: cannot be removed: {error.strerror}") from error
    emptied = sorted({target.parent for target in present})
    if plugin.subfolder:
        for package in emptied:
            shutil.rmtree(package / "__pycache__", ignore_errors=True)
            with suppress(OSError):
                package.rmdir()
    return emptied
