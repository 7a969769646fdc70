"""The streams of one clip: what each codec is told, and which of the source's tags carry over."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, cast

import av
from av.audio.stream import AudioStream
from av.container import OutputContainer
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from av.video.stream import VideoStream

from otio_shots.media.develop import HDR_CURVES, display_matrix
from otio_shots.media.facts import fraction
from otio_shots.split.sound import Track

# Intra-only codecs that a QuickTime file can hold.
_COPYABLE = {"prores", "dnxhd", "dvvideo", "mjpeg", "cfhd", "jpeg2000", "v210", "hap", "png"}
_AAC_SURROUND = {"5.0": "5.0", "5.0(side)": "5.0", "5.1": "5.1", "5.1(side)": "5.1", "7.1": "7.1"}
_AAC_RATES = (8000, 11025, 12000, 16000, 22050, 24000, 32000, 44100, 48000, 64000, 88200, 96000)
_AAC_BITS_PER_CHANNEL = 96_000
_BT709 = 1
_PRORES_HQ, _PRORES_4444 = 3, 4


@dataclass(frozen=True, kw_only=True)
class Encoding:
    """`codec` is "h264", "prores" or "copy". `container` is "mp4" or "mov". `crf` and `preset` are x264's."""

    codec: str
    container: str
    crf: int
    preset: str


def _aac_layout(layout: av.AudioLayout) -> str | None:
    """AAC would mix other channels, or take a fourth microphone for a subwoofer and cut it off at 120 Hz."""
    return {1: "mono", 2: "stereo"}.get(layout.nb_channels) or _AAC_SURROUND.get(layout.name)


def container_for(codec: str, tracks: list[Track]) -> str:
    return "mp4" if codec == "h264" and all(_aac_layout(track.layout) for track in tracks) else "mov"


def can_copy(stream: VideoStream) -> bool:
    """Tell whether each packet is a whole picture, so that a copy can start and end at any frame."""
    if stream.cctx.name == "h264":
        index = stream.index_entries
        complete = 0 < stream.frames == len(index) and "mov" in stream.container.format.name
        return complete and not stream.cctx.has_b_frames and all(entry.is_keyframe for entry in index)
    return stream.cctx.codec.canonical_name in _COPYABLE


class PictureEncoder:
    """Encodes frames in the size and colours of the first."""

    def __init__(
        self,
        output: OutputContainer,
        source: VideoStream,
        first: av.VideoFrame,
        rate: Fraction,
        time_base: Fraction,
        encoding: Encoding,
    ) -> None:
        self._reformatter = VideoReformatter()
        self._from_rgb = first.format.is_rgb or first.format.has_palette
        self._even = encoding.codec == "h264"
        if encoding.codec == "h264":
            self.stream = output.add_stream("libx264", rate, {"crf": encoding.crf, "preset": encoding.preset})
            pixel_format = "yuv420p10le" if first.color_trc in HDR_CURVES else "yuv420p"
            self._range = ColorRange.MPEG if self._from_rgb else first.color_range
        else:
            pixel_format = _prores_format(first.format)
            profile = _PRORES_HQ if "422" in pixel_format else _PRORES_4444
            # The faster encoder takes only even widths.
            name = "prores_ks" if first.width % 2 else "prores"
            self.stream = cast(VideoStream, output.add_stream(name, rate, {"profile": profile}))
            self._range = ColorRange.MPEG
        codec = self.stream.cctx
        codec.width, codec.height = self._size(first)
        codec.pix_fmt, codec.thread_type = pixel_format, "AUTO"
        codec.time_base = self.stream.time_base = time_base
        codec.color_range, codec.color_primaries = self._range, first.color_primaries
        codec.color_trc, codec.colorspace = first.color_trc, _BT709 if self._from_rgb else first.colorspace
        if aspect := fraction(source.sample_aspect_ratio):
            codec.sample_aspect_ratio = aspect
        if first.interlaced_frame:
            codec.flags |= av.codec.context.Flags.interlaced_dct
            codec.field_order = source.cctx.field_order
        self.stream.set_display_matrix(display_matrix(first))

    def _size(self, frame: av.VideoFrame) -> tuple[int, int]:
        """H.264 that plays everywhere has even sides."""
        if self._even:
            return max(frame.width & ~1, 2), max(frame.height & ~1, 2)
        return frame.width, frame.height

    def encode(self, frame: av.VideoFrame, pts: int) -> list[av.Packet[Any]]:
        codec = self.stream.cctx
        frame = self._reformatter.reformat(
            frame,
            codec.width,
            codec.height,
            codec.pix_fmt,
            dst_colorspace=Colorspace.ITU709 if self._from_rgb else None,
            dst_color_range=self._range,
            interpolation="BICUBIC",
        )
        # Left as they are, the source's picture types would be forced on the encoder.
        frame.pts, frame.time_base, frame.pict_type = pts, codec.time_base, av.video.frame.PictureType.NONE
        return self.stream.encode(frame)


def _prores_format(source: av.VideoFormat) -> str:
    if any(component.is_alpha for component in source.components):
        return "yuva444p10le"
    return "yuv444p10le" if source.is_rgb or "444" in source.name else "yuv422p10le"


def add_sound_stream(output: OutputContainer, track: Track, encoding: Encoding) -> AudioStream:
    """AAC in an MP4 file, and 24-bit PCM in a QuickTime file."""
    if encoding.container == "mp4":
        rate = track.rate if track.rate in _AAC_RATES else 48000
        stream = output.add_stream("aac", rate, layout=_aac_layout(track.layout))
        stream.cctx.bit_rate = min(_AAC_BITS_PER_CHANNEL, 4 * rate) * track.layout.nb_channels
    else:
        stream = output.add_stream("pcm_s24le", track.rate, layout=track.layout.name)
    stream.disposition = track.stream.disposition
    tags = track.stream.metadata
    stream.metadata.update({tag: tags[tag] for tag in ("language", "title", "handler_name") if tag in tags})
    return stream
