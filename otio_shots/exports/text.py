"""Keeping users' text as text in formats that cannot hold every character."""

from collections.abc import Callable
from typing import TypeAlias

Warn: TypeAlias = Callable[[str], None]
