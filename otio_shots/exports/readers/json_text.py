"""JSON as text, refused at once if it is deeper or holds more than a parser should follow."""

import json

MAX_NESTING = 200
# Small values take many times their size in memory, so a limit on bytes is not enough.
MAX_VALUES = 20_000_000
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_ALL_SQUARE = bytes.maketrans(b"{}", b"[]")


def _check_nesting(text: bytes) -> None:
    structure = text.replace(b"\\\\", b"").replace(b'\\"', b"").translate(_ALL_SQUARE, _NOT_STRUCTURE)
    brackets = b"".join(structure.replace(b'""', b"").split(b'"')[::2])
    levels = 0
    # Each pass takes off the innermost level. What stays open is a file that was cut short.
    while b"[]" in brackets and levels <= MAX_NESTING:
        brackets, levels = brackets.replace(b"[]", b""), levels + 1
    if max(levels, brackets.count(b"[")) > MAX_NESTING:
        raise ValueError(f"it nests more than {MAX_NESTING} levels deep, which is the limit")


def checked_text(data: bytes) -> str:
    if sum(map(data.count, b",[{")) > MAX_VALUES:
        raise ValueError(f"it has more than {MAX_VALUES:,} values, which is the limit")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise ValueError(f"byte {error.start} is not valid {error.encoding}; save it as UTF-8") from None
    _check_nesting(text.encode())
    return text
