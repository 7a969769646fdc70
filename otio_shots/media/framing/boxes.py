"""The boxes of QuickTime and MP4."""

import re
from pathlib import Path

from otio_shots.media.framing.chain import Chain, Unit, plain_unit

_BOX_TYPES = re.compile(rb"ftyp|styp|moov|mdat|moof|mfra|sidx|free|skip|wide|uuid|meta|emsg|prft|pnot")


def box_length(header: bytes) -> int:
    """Return the length of a QuickTime or MP4 box; 0 if it runs to the end of the file."""
    length = int.from_bytes(header[:4])
    return int.from_bytes(header[8:16]) if length == 1 else length


class Boxes(Chain):
    def __init__(self, path: Path):
        super().__init__(path, self._box)
        self._fragmented = False

    def _box(self, header: bytes) -> Unit | None:
        self._fragmented |= header[4:8] == b"moof"
        length = box_length(header) or self.size - (self._next or 0)
        # Any name will do for a box that fits, but only a known one shows that the file is cut.
        fits = header[4:8].isalnum() and (self._next or 0) + length <= self.size
        return plain_unit(length) if length >= 8 and (fits or _BOX_TYPES.match(header, 4)) else None

    def is_complete(self) -> bool:
        """With fragments, no index tells how many should follow a broken one."""
        return (self._follow(self.size) or not self._fragmented) and self._promised <= self.size
