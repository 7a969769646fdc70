"""The folders from which each editor loads a user's plugins."""

import os
import re
import sys
from pathlib import Path

from otio_shots.errors import OutputError

OLDEST_BLENDER = (3, 4)


def _from_environment(variable: str) -> Path | None:
    return Path(value) if (value := os.environ.get(variable)) else None


def _settings(*, linux: Path, macos: str, windows: str) -> Path:
    roaming = _from_environment("APPDATA") or Path.home() / "AppData/Roaming"
    folders = {"darwin": Path.home() / "Library/Application Support" / macos, "win32": roaming / windows}
    return folders.get(sys.platform, linux)


def _is_supported_blender(folder: Path) -> bool:
    version = re.fullmatch(r"(\d+)\.(\d+)", folder.name)
    return version is not None and (int(version[1]), int(version[2])) >= OLDEST_BLENDER


def blender_folders() -> list[Path]:
    """Return the add-ons folder of each version of Blender that has settings."""
    if scripts := _from_environment("BLENDER_USER_SCRIPTS"):
        return [scripts / "addons"]
    if resources := _from_environment("BLENDER_USER_RESOURCES"):
        return [resources / "scripts/addons"]
    linux = (_from_environment("XDG_CONFIG_HOME") or Path.home() / ".config") / "blender"
    root = _settings(linux=linux, macos="Blender", windows="Blender Foundation/Blender")
    if versions := sorted(filter(_is_supported_blender, root.glob("*/"))):
        return [version / "scripts/addons" for version in versions]
    oldest = ".".join(map(str, OLDEST_BLENDER))
    raise OutputError(
        f"{root}: holds no settings of Blender {oldest} or newer; "
        "start Blender and save its preferences, or name its add-ons folder with --folder"
    )


def resolve_folders() -> list[Path]:
    """Return the folder whose scripts Resolve offers on every page."""
    root = _settings(
        linux=Path.home() / ".local/share/DaVinciResolve",
        macos="Blackmagic Design/DaVinci Resolve",
        windows="Blackmagic Design/DaVinci Resolve/Support",
    )
    return [root / "Fusion/Scripts/Utility"]
