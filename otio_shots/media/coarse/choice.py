"""Which way of sparing frames suits a stream, if any."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from av.video.stream import VideoStream

from otio_shots.media.coarse import disposable, slices
from otio_shots.media.coarse.inter import spare_inter
from otio_shots.media.coarse.intra import spare_intra
from otio_shots.media.coarse.replay import Spared
from otio_shots.media.codec import is_large
from otio_shots.media.recount import Packet

type Sparing = Callable[[Iterable["Packet | None"]], Iterator["Packet | Spared | None"]]

# FFmpeg's `AVFieldOrder`: unknown, then progressive. Only MPEG-2 always has both fields in one packet.
_WHOLE_FRAMES = (0, 1)


def choose_sparing(stream: VideoStream) -> Sparing | None:
    """Small long-GOP video decodes faster than it is analysed, so nothing is gained there."""
    codec = stream.cctx
    if codec.name in slices.CODECS:
        return partial(spare_intra, codec=codec.name)
    whole_frames = codec.field_order in _WHOLE_FRAMES or codec.name == "mpeg2video"
    if codec.name in disposable.CODECS and is_large(stream) and whole_frames:
        return partial(spare_inter, is_disposable=disposable.disposable_test(codec))
    return None
