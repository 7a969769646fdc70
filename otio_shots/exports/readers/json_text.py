"""JSON as text, refused at once if it nests deeper than a parser should follow."""

import json
from itertools import accumulate

MAX_NESTING = 200
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))


def checked_text(data: bytes) -> str:
    text = data.decode(json.detect_encoding(data))
    structure = text.encode().replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_STRUCTURE)
    brackets = b"".join(structure.replace(b'""', b"").split(b'"')[::2])
    if any(depth > MAX_NESTING for depth in accumulate(1 if byte in b"[{" else -1 for byte in brackets)):
        raise ValueError(f"it nests more than {MAX_NESTING} levels deep, which is the limit")
    return text
