"""Where media is: paths of any system, whichever one we run on, and their URLs."""

import os
import re
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath
from urllib.parse import quote, unquote

_WINDOWS = re.compile(r"[A-Za-z]:([\\/]|$)|\\\\|//[^/]")
_FILE_URL = re.compile(r"file:(?://([^/]*))?(.*)", re.IGNORECASE | re.DOTALL)
_SURROGATE = re.compile("[\ud800-\udfff]")


def pure_path(path: str) -> PurePath:
    """Parse a path by the rules of the system that it comes from."""
    if _WINDOWS.match(path):
        return PureWindowsPath(path + "\\" if path.endswith(":") else path)
    return PurePosixPath(path) if path.startswith("/") else PurePath(path)


def is_remote(path: str) -> bool:
    """Tell whether this is the URL of a stream, and no path at all."""
    return bool(re.match(r"[A-Za-z][A-Za-z0-9+.-]+://", path))


def as_text(name: str) -> str:
    """Replace the bytes of a file name that are not Unicode, which no format can hold."""
    return _SURROGATE.sub("\ufffd", name)


def is_file_url(location: str) -> bool:
    return bool(_FILE_URL.fullmatch(location))


def beside(path: str, name: str) -> str:
    """Return the path of another file in the same folder, spelled the same way."""
    return path.removesuffix(pure_path(path).name) + name


def file_name(path: str) -> str:
    return as_text(pure_path(path).name)


def to_url(path: str, host: str = "") -> str:
    """Return the escaped URL of a path; a relative one stays relative. `host` is used for local files."""
    if is_remote(path):
        return path
    pure = pure_path(path)
    escaped = quote(pure.as_posix(), safe="/:" if pure.drive else "/", errors="surrogateescape")
    if not pure.is_absolute():
        return escaped
    return f"file:{escaped}" if escaped.startswith("//") else f"file://{host}/{escaped.lstrip('/')}"


def from_url(location: str) -> str:
    """Return the path of a `file:` URL. Anything else is a path already, and is not unescaped."""
    if not (url := _FILE_URL.fullmatch(location)):
        return location
    path = unquote(url[2], errors="surrogateescape")
    if url[1] and url[1] != "localhost":
        path = url[1] + path if url[1].endswith(":") else f"//{url[1]}{path}"
    elif re.match(r"/[A-Za-z]:/", path):
        path = path[1:]
    return str(pure_path(path)) if _WINDOWS.match(path) else path


def absolute(path: str, folder: Path) -> str:
    """Resolve a relative path against the folder of the file that holds it."""
    if not path or is_remote(path) or pure_path(path).is_absolute() or path.startswith("/"):
        return path
    return os.path.abspath(folder / path)  # noqa: PTH100
