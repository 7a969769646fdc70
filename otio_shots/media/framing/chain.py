"""Following a chain of sized units through a file."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

_HEADER_BYTES = 32


class Unit(NamedTuple):
    """A unit's whole length, and how far the next header lies: inside it, if it holds other units."""

    length: int
    step: int


def plain_unit(length: int) -> Unit:
    return Unit(length, length)


class Framing:
    """Knows nothing of a format, and so finds no fault. Positions are those of FFmpeg's packets."""

    def close(self) -> None:
        pass

    def resume(self, position: int) -> None:
        """Go on from a packet, whatever lies before it."""

    def reaches(self, position: int) -> bool:
        """Tell whether the chain is unbroken from the last packet to this one."""
        return True

    def is_complete(self) -> bool:
        """Tell whether the chain goes on from the last packet to a proper end."""
        return True


class InFile(Framing):
    def __init__(self, path: Path):
        self._file = path.open("rb", buffering=0)

    @property
    def size(self) -> int:
        return os.fstat(self._file.fileno()).st_size

    def read(self, position: int, count: int) -> bytes:
        self._file.seek(position)
        return self._file.read(count)

    def close(self) -> None:
        self._file.close()


class Chain(InFile):
    """Follows only the outermost units, to see whether the last is all there."""

    def __init__(self, path: Path, parse: Callable[[bytes], Unit | None]):
        super().__init__(path)
        self._parse = parse
        self._next: int | None = 0
        self._latest = self._promised = 0

    def _follow(self, position: int) -> bool:
        while self._next is not None and self._next < position:
            unit = self._parse(self.read(self._next, _HEADER_BYTES).ljust(_HEADER_BYTES, b"\0"))
            if unit is None:
                return False
            self._promised = max(self._promised, self._next + unit.length)
            self._latest, self._next = self._next, self._next + unit.step
        return True

    def is_complete(self) -> bool:
        # Cameras and phones append data of their own to a finished file.
        self._follow(self.size)
        return self._promised <= min(self.size, self._next or 0)


class PacketChain(Chain):
    """Follows every unit, in a format where each packet is one."""

    def resume(self, position: int) -> None:
        self._next, self._promised = position, 0

    def _skips(self, position: int) -> bool:
        """Noise can pass for the header of a long unit, which then swallows the packets after it."""
        return self._next is not None and self._latest + _HEADER_BYTES < position < self._next

    def reaches(self, position: int) -> bool:
        unbroken = self._follow(position) and not self._skips(position)
        if not unbroken:
            self.resume(position)
        return unbroken

    def is_complete(self) -> bool:
        return self._follow(self.size) and self._promised <= self.size
