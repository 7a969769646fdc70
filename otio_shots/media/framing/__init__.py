"""Whether a file's bytes still form the chain of sized units that its container is made of.

FFmpeg skips a broken stretch, and takes a file that stops halfway for one that ends, without telling its
caller. So the headers of the units are followed here, in step with the packets.
"""

from collections.abc import Callable
from pathlib import Path

from otio_shots.media.framing.asf import Asf
from otio_shots.media.framing.boxes import Boxes
from otio_shots.media.framing.chain import Chain, Framing, PacketChain
from otio_shots.media.framing.gif import Gif
from otio_shots.media.framing.matroska import Matroska
from otio_shots.media.framing.mpeg import ProgramStream, TransportStream
from otio_shots.media.framing.mxf import Mxf
from otio_shots.media.framing.tags import flv_tag, riff_chunk

_FRAMINGS: dict[str, Callable[[Path], Framing]] = {
    "matroska": Matroska,
    "mxf": Mxf,
    "mpegts": TransportStream,
    "gif": Gif,
    "mov": Boxes,
    "mpeg": ProgramStream,
    "avi": lambda path: Chain(path, riff_chunk),
    "asf": Asf,
    "flv": lambda path: PacketChain(path, flv_tag),
}


def framing_of(path: Path | None, format_name: str) -> Framing:
    return _FRAMINGS[format_name](path) if path and format_name in _FRAMINGS else Framing()
