"""Writing files: whole or not at all, and never over someone else's work.

Each file that we write carries a seal, a hash of its own contents. It tells our unedited output from any
other file, on any machine, with no record kept beside it. An export of a timeline that a person has
edited is sealed with another hash: a later export may replace it, but a new analysis may not.
"""

import hashlib
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path

from otio_shots.errors import OutputError

# A writer puts this text anywhere in its file, and `write_file` fills in the hash.
BLANK_SEAL = "otio-shots-seal-0000000000000000"
TEMPORARY_NAMES = ".otio-shots-*.tmp"
_LARGEST_SEALED_BYTES = 2**30
_SEAL = re.compile(rb"otio-shots-seal-[0-9a-f]{16}")


def _seal_for(blank: bytes, edited: bool) -> bytes:
    digest = hashlib.sha256(b"edited" if edited else b"")
    digest.update(blank)
    return b"otio-shots-seal-" + digest.hexdigest()[:16].encode()


def sealed(data: bytes, *, edited: bool = False) -> bytes:
    return data.replace(BLANK_SEAL.encode(), _seal_for(data, edited))


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OutputError:
        raise
    except OSError as error:
        raise OutputError(f"{path}: cannot be written: {(error.strerror or str(error)).lower()}") from error


def is_our_unedited_output(path: Path, *, edited: bool = False) -> bool:
    """Tell whether a file is as we wrote it. With `edited`, it may come from an edited timeline."""
    with _naming(path):
        if not path.is_file() or path.stat().st_size > _LARGEST_SEALED_BYTES:
            return False
        data = path.read_bytes()
    # A file's name may look like a seal too.
    for seal in islice(dict.fromkeys(_SEAL.findall(data)), 4):
        blank = data.replace(seal, BLANK_SEAL.encode())
        if any(seal == _seal_for(blank, kind) for kind in {False, edited}):
            return True
    return False


def check_writable(
    path: Path, *, replace_any: bool, source: Path | None = None, edited: bool = False
) -> None:
    """Raise unless `path` may be written. Without `replace_any`, only our unedited output is replaced."""
    with _naming(path):
        if path.is_dir():
            raise OutputError(f"{path}: cannot be written: it is a folder")
        if path.exists():
            if not path.is_file():
                raise OutputError(f"{path}: cannot be written: it is not a regular file")
            if source and os.path.exists(source) and path.samefile(source):  # noqa: PTH110
                raise OutputError(f"{path}: is the source, which is never replaced")
            if not replace_any and not is_our_unedited_output(path, edited=edited):
                raise OutputError(f"{path}: was edited or is not ours; --force replaces it")
            if not os.access(path, os.W_OK):
                raise OutputError(f"{path}: cannot be written: it is read-only")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise OutputError(f"{path}: cannot be written: {folder} is not a folder that we may write to")


def _flush(path: Path) -> None:
    with path.open("rb+") as written:
        os.fsync(written.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which takes the place of `path` if the block completes."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(TEMPORARY_NAMES.replace("*", secrets.token_hex(6)))
    with _naming(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield temporary
            _flush(temporary)
            # The new file keeps the old one's permissions, where the file system has any.
            with suppress(OSError):
                shutil.copymode(target, temporary)
            temporary.replace(target)
        finally:
            with suppress(OSError):
                temporary.unlink()


def write_files(files: Mapping[Path, bytes], *, edited: bool = False, remove: Iterable[Path] = ()) -> None:
    """Seal the files, and put them in place only once all are on the disk."""
    with ExitStack() as stack:
        for path, data in files.items():
            temporary = stack.enter_context(replacing(path))
            temporary.write_bytes(sealed(data, edited=edited))
            # A network share may report a full disk only now.
            _flush(temporary)
    for path in remove:
        with _naming(path):
            path.unlink(missing_ok=True)


def write_file(path: Path, data: bytes) -> None:
    """Seal the data and put it at `path` in one step."""
    write_files({path: data})
