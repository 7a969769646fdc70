"""Writing files: whole or not at all, and never over someone else's work.

Each file that we write carries a seal, a hash of its own contents. It tells our unedited output from any
other file, on any machine, with no record kept beside it.
"""

import hashlib
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from otio_shots.errors import OutputError

# A writer puts this text anywhere in its file, and `write_file` fills in the hash.
BLANK_SEAL = "otio-shots-seal-0000000000000000"
_SEAL = re.compile(rb"otio-shots-seal-[0-9a-f]{16}")


def _sealed(data: bytes) -> bytes:
    blank = _SEAL.sub(BLANK_SEAL.encode(), data)
    return _SEAL.sub(b"otio-shots-seal-" + hashlib.sha256(blank).hexdigest()[:16].encode(), blank)


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OutputError:
        raise
    except OSError as error:
        raise OutputError(f"{path}: cannot be written: {(error.strerror or str(error)).lower()}") from error


def is_our_unedited_output(path: Path) -> bool:
    data = path.read_bytes()
    return bool(_SEAL.search(data)) and _sealed(data) == data


def check_writable(path: Path, *, replace_any: bool, source: Path | None = None) -> None:
    """Raise unless `path` may be written. Without `replace_any`, only our unedited output is replaced."""
    with _naming(path):
        if path.is_dir():
            raise OutputError(f"{path}: cannot be written: it is a folder")
        if path.exists():
            if source and source.exists() and path.samefile(source):
                raise OutputError(f"{path}: is the source, which is never replaced")
            if not replace_any and not is_our_unedited_output(path):
                raise OutputError(f"{path}: was edited or is not ours; --force replaces it")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise OutputError(f"{path}: cannot be written: {folder} is not a folder that we may write to")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which takes the place of `path` if the block completes."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".otio-shots-{secrets.token_hex(6)}.tmp")
    with _naming(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            with temporary.open("rb+") as written:
                os.fsync(written.fileno())
            temporary.replace(target)
        finally:
            with suppress(OSError):
                temporary.unlink()


def write_file(path: Path, data: bytes) -> None:
    """Seal the data and put it at `path` in one step."""
    with replacing(path) as temporary:
        temporary.write_bytes(_sealed(data))
