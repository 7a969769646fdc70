"""Keeping users' text as text in formats that cannot hold every character."""

import re
from collections.abc import Callable

type Warn = Callable[[str], None]

# Surrogates stand for the bytes of a file name that are not Unicode.
NOT_TEXT = "\0\ud800-\udfff"
NOT_ONE_LINE = f"{NOT_TEXT}\x01-\x1f\x7f\x85\u2028\u2029"


def without(characters: str, text: str, warn: Warn) -> str:
    """Replace the characters, given as the inside of a regular expression's class, and say so."""
    if not (found := re.findall(f"[{characters}]", text)):
        return text
    held = re.sub(f"[{characters}]", lambda match: " " if match[0].isspace() else "_", text)
    listed = ", ".join(map(ascii, dict.fromkeys(found))).replace("\\udc", "\\x")
    warn(f"this format cannot hold {listed}, so {text!r} became {held!r}")
    return held


def one_line(text: str, warn: Warn) -> str:
    return without(NOT_ONE_LINE, text, warn)
