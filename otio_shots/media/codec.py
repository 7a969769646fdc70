"""How a decoder is set up: its threads, the corners that it may cut, and the errors that it must report."""

import os
from dataclasses import dataclass
from typing import cast

import av
from av.codec.hwaccel import HWAccel, hwdevices_available
from av.video.codeccontext import VideoCodecContext
from av.video.stream import VideoStream

from otio_shots.errors import OptionError
from otio_shots.media.facts import fraction
from otio_shots.media.limits import DECODER_LIMITS
from otio_shots.media.recount import Packet

# From this many pixels on, the deblocking filter changes nothing that a thumbnail shows.
LARGE_PICTURE = 1280 * 700
# Each thread holds pictures of its own, and the analysis cannot keep up with more.
_MOST_THREADS = 8
# Unless told to stop at an error, these decoders give a broken picture with no sign of it.
_QUIET_DECODERS = ("hevc", "mjpeg", "png")
_STOP_AT_ERRORS = {"err_detect": "crccheck+explode"}
# What a container may know of the pictures that their own headers do not say.
_PARAMETERS = ("extradata", "width", "height", "bits_per_coded_sample", "color_range", "colorspace")


def twin(original: VideoCodecContext, hardware: HWAccel | None = None) -> VideoCodecContext:
    """Return another decoder for the same stream. Its frames lack the container's rotation."""
    # For AV1 the usual decoder is a library's, and only FFmpeg's own drives hardware.
    name = original.codec.canonical_name if hardware else original.name
    codec = cast(VideoCodecContext, av.CodecContext.create(name, "r", hardware))
    for parameter in _PARAMETERS:
        setattr(codec, parameter, getattr(original, parameter))
    if name == "prores":
        codec.codec_tag = original.codec_tag
    return codec


def on_hardware(original: VideoCodecContext, device: str) -> VideoCodecContext:
    if device not in hwdevices_available():
        offered = ", ".join(hwdevices_available()) or "none"
        raise OptionError(f"this build of PyAV has no hwaccel {device}; it has {offered}")
    try:
        codec = twin(original, HWAccel(device, allow_software_fallback=False))
    except av.FFmpegError, NotImplementedError:
        codec = None
    if not codec or not codec.is_hwaccel:
        raise OptionError(
            f"no {device} device here decodes {original.codec.canonical_name}; leave out hwaccel"
        )
    return codec


def is_large(stream: VideoStream) -> bool:
    return stream.cctx.width * stream.cctx.height >= LARGE_PICTURE


def _error_checks(codec: VideoCodecContext, first: Packet) -> dict[str, str]:
    """Some cameras write a faulty message with every HEVC picture, which must not stop the decoder."""
    if codec.name == "hevc":
        headers_only = av.CodecContext.create("hevc", "r")
        headers_only.extradata, headers_only.skip_frame = codec.extradata, "ALL"
        headers_only.thread_count, headers_only.options = 1, {**DECODER_LIMITS, **_STOP_AT_ERRORS}
        try:
            headers_only.decode(first)
        except av.FFmpegError:
            return {}
    return _STOP_AT_ERRORS if codec.name in _QUIET_DECODERS else {}


@dataclass(frozen=True)
class CodecSetup:
    threads: int
    deblock: bool

    @classmethod
    def choose(cls, stream: VideoStream, *, deblock: bool | None, prompt: bool) -> CodecSetup:
        """Each thread holds a frame back, so `prompt` uses only as many as a sixth of a second allows."""
        threads = min((os.process_cpu_count() or 1) + 1, _MOST_THREADS)
        if prompt:
            threads = min(int(fraction(stream.guessed_rate) / 6) or 1, threads)
        # Only its last frame shows that a bare stream was cut off, and threads may give that out unflagged.
        if stream.container.format.name == "h264":
            threads = 1
        return cls(threads, not is_large(stream) if deblock is None else deblock)

    def restart(self, codec: VideoCodecContext, first: Packet, *, alone: bool = False) -> None:
        """Make the decoder ready for packets that begin with that one, or that come `alone`."""
        if codec.is_open:
            codec.flush_buffers()
            return
        codec.thread_type, codec.thread_count = "SLICE" if alone else "AUTO", self.threads
        codec.options = {
            **DECODER_LIMITS,
            **_error_checks(codec, first),
            **({} if self.deblock else {"skip_loop_filter": "all"}),
            **({"filmgrain": "0"} if codec.name == "libdav1d" else {}),
        }
