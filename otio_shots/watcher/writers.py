"""Telling a paused copy from a finished one, which a transport stream cut short does not show."""

import os
import time
from collections.abc import Collection, Container
from contextlib import suppress
from pathlib import Path

import psutil

# A file can be changed without being opened, so a closing is awaited only this long.
_UNCLOSED_SECONDS = 600


def _open_for_writing() -> set[str]:
    """Only Linux gives the mode, and only for the processes that this user may inspect."""
    if not psutil.LINUX:
        return set()
    paths: set[str] = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError, KeyError):
            paths.update(file.path for file in process.open_files() if file.mode != "r")
    return paths


def _was_just_written(path: Path) -> bool:
    with suppress(OSError):
        status = path.stat()
        # Setting a file's time also reports a change with no closing, but parts these two.
        return status.st_mtime_ns == status.st_ctime_ns and time.time() - status.st_mtime < _UNCLOSED_SECONDS
    return False


def being_written(folder: Path, names: Collection[str], unclosed: Container[str]) -> set[str]:
    """Events cover other users' programs, such as a file server; open files cover copies older than us."""
    opened = _open_for_writing() if names else set()
    return {
        name
        for name in names
        if os.path.realpath(folder / name) in opened
        or (name in unclosed and _was_just_written(folder / name))
    }
