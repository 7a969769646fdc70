"""Removing the temporary files of a process that was killed as it wrote."""

import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from otio_shots.outputs import TEMPORARY_NAMES

_STILL_SECONDS = 2


def remove_leftovers(folders: Iterable[Path]) -> None:
    """Spare any that changes or goes while we wait, since a living process owns it."""
    changed_at = {}
    for folder in folders:
        with suppress(OSError):
            for path in folder.glob(TEMPORARY_NAMES):
                changed_at[path] = path.stat().st_mtime_ns
    if changed_at:
        time.sleep(_STILL_SECONDS)
    for path, before in changed_at.items():
        with suppress(OSError):
            if path.stat().st_mtime_ns == before:
                path.unlink()
