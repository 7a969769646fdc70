"""Where a watcher's videos, outputs and state are. A video's name is its path below the folder."""

import os
import stat
from dataclasses import dataclass, field
from pathlib import Path

from otio_shots.errors import InputError
from otio_shots.exports.formats import FORMATS, default_outputs

STATE_NAME = ".otio-shots-watch.db"


@dataclass(slots=True)
class Stamp:
    """Tells one version of a file from the next. Inodes are left out: they change when a share remounts."""

    size: int
    modified_ns: int
    # Moves when the same version is dropped in again, but also with its permissions.
    placed_ns: int = field(compare=False)


@dataclass(frozen=True)
class Places:
    folder: Path
    output_dir: Path
    state: Path

    @classmethod
    def of(cls, folder: Path, output_dir: Path | None, state: Path | None) -> Places:
        if not os.path.isdir(folder):  # noqa: PTH112
            raise InputError(f"{folder}: is not a folder")
        return cls(folder, output_dir or folder, state or (output_dir or folder) / STATE_NAME)

    def stamp(self, name: str) -> Stamp | None:
        """Return None for what is gone, or is no regular file."""
        try:
            status = os.stat(f"{self.folder}/{name}")  # noqa: PTH116
        except OSError:
            return None
        if not stat.S_ISREG(status.st_mode):
            return None
        # Times such as Windows' year 1601 do not fit SQLite's integers.
        return Stamp(status.st_size, status.st_mtime_ns % 2**63, status.st_ctime_ns % 2**63)

    def output_folder(self, name: str) -> Path:
        return (self.output_dir / name).parent

    def has_output(self, name: str) -> bool:
        return any(map(os.path.exists, default_outputs(Path(name), FORMATS, self.output_folder(name))))
