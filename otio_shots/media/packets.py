"""The packets of a file's video, less those that the container shows to be damaged."""

from collections import deque
from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from otio_shots.media import dv
from otio_shots.media.clock import LONGEST_LIVE_STEP_SECONDS, transport_wrap, unwrapped
from otio_shots.media.container import format_of, local_path
from otio_shots.media.facts import fraction
from otio_shots.media.framing import framing_of
from otio_shots.media.images import ImageSequence
from otio_shots.media.recount import Packet, by_index, by_position

# FFmpeg's parser sets a transport stream's "corrupt" flag up to two packets before the loss.
_LOOK_AHEAD = 2
_PACKETS_TO_FIND_A_KEYFRAME = 600
# Sound that runs on past the picture leaves a short gap where recordings are joined.
_LONGEST_JOIN_FRAMES = 4
_NO_TIMESTAMPS = av.format.Flags.no_timestamps.value


def _stamp(packet: Packet) -> int | None:
    return packet.pts if packet.dts is None else packet.dts


class FilePackets:
    """`read` yields packets, and None where some are lost; the next after None is a keyframe.

    `first` is the keyframe that they began with.
    Once they have run out, `ends_early` tells whether the file should have had more, and `last` is
    the packet that is shown last, whether or not it was fit to decode.
    """

    def __init__(self, container: InputContainer, stream: VideoStream):
        self._container, self._stream = container, stream
        self._format = format_of(container)
        self._wrap = transport_wrap(self._format)
        self._path = local_path(container)
        self._start_is_broken = False
        self._first_stamp = 0
        self.ends_early = False
        self.first: Packet | None = None
        self.last: Packet | None = None

    @property
    def can_seek(self) -> bool:
        """A bare stream's timestamps are only counted, so they are lost by a seek."""
        return isinstance(self._container, ImageSequence) or not self._container.format.flags & _NO_TIMESTAMPS

    @property
    def origin(self) -> int:
        """The timestamp at which the container says that the video begins."""
        # FFmpeg takes Matroska's from the first packet that it finds.
        return 0 if self._start_is_broken else self._stream.start_time or 0

    def sought(self, pts: int) -> Iterator[Packet | None]:
        """Read from the keyframe before that time, or from nowhere if the index fails."""
        try:
            self._container.seek(max(pts, self._first_stamp), stream=self._stream)
        except av.FFmpegError:
            return iter(())
        return self.read(sought=True)

    def rewound(self) -> Iterator[Packet | None]:
        self._container.seek(0, unsupported_byte_offset=True)
        return self.read(sought=True)

    def read(self, *, sought: bool = False) -> Iterator[Packet | None]:
        self.ends_early, self.last = False, None
        packets = self._sound(self._checked(sought))
        head: list[Packet | None] = []
        for packet in islice(packets, _PACKETS_TO_FIND_A_KEYFRAME):
            head.append(packet)
            if packet is None or packet.is_keyframe:
                # A capture begins anywhere, but other files begin with a keyframe unless it was lost.
                lost = len(head) > 1 and not (sought or self._wrap)
                head = [None, packet] if lost else [packet]
                self.first = packet
                break
        waiting = False
        for packet in chain(head, packets):
            if packet is None or packet.is_keyframe or not waiting:
                waiting = packet is None
                yield packet

    def _checked(self, sought: bool) -> Iterator[Packet | None]:
        """Yield every packet, with None where the container's own structure is broken."""
        last = None
        try:
            with closing(framing_of(self._path, self._format)) as framing:
                for packet in self._demuxed():
                    if packet is not None and packet.pos is not None:
                        if sought:
                            framing.resume(packet.pos)
                        elif not framing.reaches(packet.pos):
                            self._start_is_broken |= last is None
                            yield None
                        sought = False
                    if packet is not None:
                        self._note(last := packet)
                    yield packet
                self.ends_early = not framing.is_complete() or self._promises_more(last)
        except av.FFmpegError, OSError:
            self.ends_early = True
        if self.ends_early:
            yield None

    def _demuxed(self) -> Iterator[Packet | None]:
        codec = self._stream.cctx.codec
        packets: Iterator[Packet] = (packet for packet in self._container.demux(self._stream) if packet.size)
        if self._format == "dv" and self._path:
            packets = dv.evenly(packets, self._path)
        if codec.name == "dvvideo":
            packets = map(dv.checked, packets)
        if self._format == "avi":
            return by_index(packets, self._stream)
        return by_position(packets) if self._format == "mxf" and codec.intra_only else packets

    def _note(self, packet: Packet) -> None:
        if self.last is None:
            self._first_stamp = min(self._first_stamp, _stamp(packet) or 0)
        latest = None if self.last is None else self.last.pts
        earlier = latest is not None and packet.pts is not None and packet.pts < latest
        if not packet.is_discard and (packet.is_keyframe or not earlier):
            self.last = packet

    def _promises_more(self, last: Packet | None) -> bool:
        """Tell whether the index or the stated length goes on past the last packet."""
        stream, index = self._stream, self._stream.index_entries
        if last is None or last.dts is None or self._format not in ("mov", "avi", "mxf"):
            return False
        if self._format != "mxf" and index and index[-1].size and index[-1].timestamp > last.dts:
            return True
        if self._format == "avi" or not stream.duration:
            return False
        read = last.dts + (last.duration or 0) - (index[0].timestamp if index else 0)
        return (stream.duration - read) * fraction(stream.time_base) > 0.5

    def _sound(self, packets: Iterator[Packet | None]) -> Iterator[Packet | None]:
        """Put None for a packet that is flagged as corrupt, or that runs into a broken stretch."""
        held = deque(islice(packets, _LOOK_AHEAD))
        while held:
            held.extend(islice(packets, 1))
            packet = held.popleft()
            if packet is None or (held and held[0] is None):
                yield None
            elif packet.is_corrupt and not self._is_join([packet, *held]):
                yield None
                # The packet at fault may be a later one, even a keyframe.
                if self._format == "mpegts" and held and held[0] is not None:
                    held[0].is_keyframe = False
            else:
                yield packet

    def _is_join(self, packets: list[Packet | None]) -> bool:
        """Tell whether a transport stream's packet count broke only because a new recording starts."""
        stamps = [None if packet is None else _stamp(packet) for packet in packets]
        if self._format != "mpegts":
            return False
        for before, after, packet in zip(stamps, stamps[1:], packets[1:], strict=False):
            if before is not None and after is not None and packet is not None and packet.is_keyframe:
                seconds = unwrapped(after - before, self._wrap) * fraction(self._stream.time_base)
                frames = seconds * fraction(self._stream.guessed_rate)
                if frames < _LONGEST_JOIN_FRAMES or seconds > LONGEST_LIVE_STEP_SECONDS:
                    return True
        return False
