"""Copying a stream to a file as it comes, without encoding it again."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Lock
from types import SimpleNamespace
from typing import IO, Any

import av
from av.audio.stream import AudioStream
from av.bitstream import BitStreamFilterContext
from av.container import OutputContainer
from av.stream import Stream
from av.video.stream import VideoStream

from otio_shots.errors import OptionError, OutputError
from otio_shots.media.facts import fraction, sound_of, tags
from otio_shots.media.streams.pipe import is_closed_pipe
from otio_shots.media.streams.splice import Packet
from otio_shots.media.streams.url import is_url, public_name
from otio_shots.outputs import check_writable
from otio_shots.values import Media

FORMATS = {".ts": "mpegts", ".mkv": "matroska", ".mp4": "mp4", ".mov": "mov", ".nut": "nut"}
# FFmpeg puts any codec into MPEG-TS without complaint, and then cannot read it.
_TRANSPORT_CODECS = {
    *("h264", "hevc", "vvc", "mpeg1video", "mpeg2video", "mpeg4"),
    *("aac", "aac_latm", "mp2", "mp3", "ac3", "eac3", "opus", "dts", "truehd", "s302m"),
}
# All of this is so that the file can be read while it grows, and after a crash.
_FRAGMENTS = {"movflags": "hybrid_fragmented+delay_moov", "frag_duration": "1000000"}
_MUXING = {"mp4": _FRAGMENTS, "mov": _FRAGMENTS, "matroska": {"cluster_time_limit": "1000"}}
_PROMPTLY = {"flush_packets": "1", "max_interleave_delta": "1000000"}


def format_for(path: Path) -> str:
    if path.suffix.lower() not in FORMATS:
        raise OptionError(f"{path}: the suffix of a recording must be one of {' '.join(FORMATS)}")
    return FORMATS[path.suffix.lower()]


def check_recordable(path: Path, source: Path, *, force: bool) -> None:
    """Raise unless a recording may be made there. A service that restarts must not wipe its last one."""
    if is_url(str(path)):
        raise OptionError(f"{public_name(str(path))}: a recording is a file; to send it on, pipe --record -")
    format_for(path)
    check_writable(path, replace_any=True, source=source)
    if path.is_file() and path.stat().st_size and not force:
        raise OutputError(f"{path}: exists; --force replaces it")


def _write_all(file: IO[bytes], data: bytes) -> None:
    # An unbuffered pipe takes only a part when a signal comes, such as that of Ctrl-Z.
    while data:
        written = file.write(data)
        data = data[written:] if written is not None else b""
    file.flush()


def _codec(stream: Stream) -> str:
    return stream.cctx.codec.canonical_name if stream.cctx else ""


def _copied(packet: Packet, prefix: bytes = b"") -> Packet:
    copy: Packet = av.Packet(prefix + bytes(packet))
    copy.stream, copy.time_base, copy.is_keyframe = packet.stream, packet.time_base, packet.is_keyframe
    copy.pts, copy.dts, copy.duration = packet.pts, packet.dts, packet.duration
    return copy


class Recorder:
    """Writes spliced packets to a path, or to a file object as MPEG-TS if that holds them, else Matroska.

    `close` may be called from another thread, while the one that writes is waiting for its source.
    """

    def __init__(self, target: Path | IO[bytes]):
        self._target = target
        self.name = str(target if isinstance(target, Path) else getattr(target, "name", "the recording"))
        self._lock = Lock()
        self._container: OutputContainer | None = None
        self._closed = False
        self._copies: list[Stream] = []
        self._last_dts: dict[int, int] = {}
        self._parameter_sets = b""

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OutputError:
            raise
        except (av.FFmpegError, OSError) as error:
            if is_closed_pipe(error) and not isinstance(self._target, Path):
                raise BrokenPipeError from None
            raise OutputError(f"{self.name}: cannot be written: {str(error.strerror).lower()}") from None

    def pass_on(self, data: bytes) -> None:
        """Write the source's own bytes to the file object, in place of packets."""
        if not isinstance(self._target, Path):
            with self._writing():
                _write_all(self._target, data)

    def connect(self, video: VideoStream, sounds: list[AudioStream]) -> None:
        """Take the streams of the first connection, or of a later one."""
        streams: list[Stream] = [video, *sounds]
        with self._lock, self._writing():
            if self._container is None:
                self._open(video, streams)
            extradata = video.cctx.extradata or b""
            changed = extradata != self._extradata
            # Parameter sets with start codes may also travel with the frames.
            if _codec(video) != self._codecs[0] or (changed and not extradata.startswith(b"\0\0")):
                raise OutputError(f"{self.name}: cannot go on: the source came back in another encoding")
            self._parameter_sets = extradata if changed or self._parameter_sets else b""
            self._copy_of = {
                stream.index: copy
                for stream, copy, codec in zip(streams, self._copies, self._codecs, strict=False)
                if _codec(stream) == codec
            }
            # FFmpeg strips these headers itself, but not for fragments, and it gives up at a damaged one.
            self._strippers = {
                sound.index: BitStreamFilterContext("aac_adtstoasc", sound)
                for sound in sounds
                if _codec(sound) == "aac" and not sound.cctx.extradata and self._format in _MUXING
            }

    def _open(self, video: VideoStream, streams: list[Stream]) -> None:
        self._codecs, self._extradata = list(map(_codec, streams)), video.cctx.extradata or b""
        self._frame_seconds = 1 / (fraction(video.guessed_rate) or 25)
        self._sound = sound_of(stream for stream in streams if isinstance(stream, AudioStream))
        file: Any = self._target
        if isinstance(file, Path):
            self._format = format_for(file)
            file.parent.mkdir(parents=True, exist_ok=True)
            file = f"file:{file.absolute()}"
        else:
            self._format = "mpegts" if _TRANSPORT_CODECS.issuperset(self._codecs) else "matroska"
            file = SimpleNamespace(write=partial(_write_all, file))
        container = av.open(
            file, "w", self._format, container_options=_PROMPTLY | _MUXING.get(self._format, {})
        )
        for stream, codec in zip(streams, self._codecs, strict=True):
            try:
                if self._format == "mpegts" and codec not in _TRANSPORT_CODECS:
                    raise ValueError(codec)
                copy = container.add_stream_from_template(stream, opaque=True)
            except ValueError:
                raise OutputError(f"{self.name}: cannot hold {codec}; record to .mkv or .nut") from None
            if codec == "rawvideo" and stream.cctx and copy.cctx and stream.cctx.codec_tag.strip("\0"):
                # The tag is all that tells its pixel format.
                copy.cctx.codec_tag = stream.cctx.codec_tag
            copy.metadata.update({"language": stream.language} if stream.language else {})
            self._copies.append(copy)
        for _, timecode in tags(video.container, video, "timecode"):  # type: ignore[arg-type]
            container.metadata.setdefault("timecode", timecode)
        self._container = container

    def prepared(self, packet: Packet) -> Packet:
        """Return a packet of video as the recording will hold it, for the decoder to see the same."""
        if packet.is_keyframe and self._parameter_sets:
            return _copied(packet, self._parameter_sets)
        # The frames that an edit list hides are needed to decode the rest, and a copy shows them.
        return _copied(packet) if packet.is_discard else packet

    def write(self, packet: Packet) -> None:
        """Write a packet, which is of no more use afterwards."""
        with self._lock, self._writing():
            copy = self._copy_of.get(packet.stream_index)
            if self._closed or self._container is None or copy is None:
                return
            if stripper := self._strippers.get(packet.stream_index):
                try:
                    (packet,) = stripper.filter(packet)
                except av.FFmpegError:
                    return
            # The header decides the time bases.
            self._container.start_encoding()
            packet.rescale_ts(copy.time_base)
            last = self._last_dts.get(copy.index)
            if packet.dts is None:
                packet.dts = (
                    0 if last is None else last + round(self._frame_seconds / fraction(copy.time_base))
                )
            elif last is not None and packet.dts <= last:
                if copy.type == "audio":
                    return
                packet.dts = last + 1
            self._last_dts[copy.index] = packet.dts
            packet.pts = packet.dts if packet.pts is None else max(packet.pts, packet.dts)
            packet.stream = copy
            self._container.mux_one(packet)

    def describe(self, media: Media) -> Media:
        """Turn the facts of the source into those of its recording."""
        if not isinstance(self._target, Path):
            return media
        media = replace(media, path=str(self._target.resolve()), audio=self._sound, reel=None)
        if self._format in ("mpegts", "nut"):
            media = replace(media, rotation=0)
        if self._format == "mpegts" and media.timecode_source != "frame":
            media = replace(media, start_timecode=0, drop_frame=False, timecode_source=None)
        return media

    def close(self) -> None:
        # A write to a pipe that nobody reads never returns.
        if not self._lock.acquire(timeout=5):
            return
        try:
            closed, self._closed = self._closed, True
            if self._container and not closed:
                with suppress(BrokenPipeError), self._writing():
                    self._container.close()
        finally:
            self._lock.release()
