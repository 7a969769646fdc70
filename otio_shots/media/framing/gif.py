"""The blocks of GIF."""

from otio_shots.media.framing.chain import InFile


def _palette_bytes(flags: bytes) -> int:
    return 6 << (flags[0] % 8) if flags and flags[0] & 0x80 else 0


class Gif(InFile):
    def is_complete(self) -> bool:
        """Follow the extensions and pictures, each a run of sized blocks, to the trailer."""
        position = 13 + _palette_bytes(self.read(10, 1))
        while (opening := self.read(position, 10))[:1] in (b"!", b","):
            position += 2 if opening.startswith(b"!") else 11 + _palette_bytes(opening[9:])
            while size := int.from_bytes(self.read(position, 1)):
                position += 1 + size
            position += 1
        return opening.startswith(b";")
