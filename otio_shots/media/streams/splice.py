"""The packets of one connection after another, on one unbroken clock.

This is the rule of `FrameClock` for packets that are not yet decoded. The decoder and the recording get
the same timestamps from it, so they agree on every frame.
"""

import heapq
import time
from collections import deque
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import av
from av.video.stream import VideoStream

from otio_shots.media.clock import LONGEST_LIVE_STEP_SECONDS, transport_wrap, unwrapped
from otio_shots.media.facts import fraction

type Packet = av.Packet[Any]

# These store only the times to show frames, and FFmpeg's guess of the times to decode them fails at a jump.
_WITHOUT_DECODING_TIMES = ("matroska,webm", "nut", "rtsp", "rtp")
_PACKETS_TO_FIND_THE_EARLIEST = 4
# FFmpeg's parser flags a packet as corrupt a little before the loss.
_PACKETS_NEAR_A_LOSS = 4


class Join(NamedTuple):
    """A leap that was closed at `pts`; `seconds` is its length, or the wait for a new connection."""

    pts: int
    seconds: float
    reconnected: bool


def _stamp(packet: Packet) -> int | None:
    return packet.dts if packet.pts is None else packet.pts


class Splicer:
    """Video comes out in the first stream's time base, from 0. `live` closes forward leaps too."""

    def __init__(self, video: VideoStream, *, live: bool):
        self._unit = video.time_base
        self.time_base = fraction(video.time_base)
        self.rate = fraction(video.guessed_rate) or Fraction(25)
        self.joins: deque[Join] = deque()
        self._longest_step = int(LONGEST_LIVE_STEP_SECONDS / self.time_base) if live else 2**63
        self._latest: int | None = None
        self._last_dts = 0
        self._offset = 0

    @property
    def frames(self) -> int:
        """The length of the video so far."""
        return 0 if self._latest is None else round(self._latest * self.time_base * self.rate) + 1

    def _frame_step(self) -> int:
        return max(round(1 / (self.rate * self.time_base)), 1)

    def splice(self, packets: Iterator[Packet], video: VideoStream, heard: float) -> Iterator[Packet]:
        """Retime the packets of one connection, which start with one of video, in place.

        `heard` is when the connection before it last brought video.
        """
        self._heard = heard
        format_name = video.container.format.name
        self._video, self._wrap = video, transport_wrap(format_name)
        self._stores_dts = format_name not in _WITHOUT_DECODING_TIMES
        self._reordered: list[int] = []
        self._sounds: dict[int, tuple[int, int]] = {}
        self._packets, self._held = map(self._rescaled, packets), deque[Packet]()
        joined, corrupt = False, deque[bool](maxlen=_PACKETS_NEAR_A_LOSS)
        while (packet := self._held.popleft() if self._held else next(self._packets, None)) is not None:
            if packet.stream is video:
                if not joined and packet.pts is None:
                    self._date_first(packet)
                corrupt.append(packet.is_corrupt)
                if _stamp(packet) is not None:
                    self._retime_video(packet, joined)
                elif packet.is_keyframe and any(corrupt):
                    self._date_beheaded(packet)
                joined = True
                yield packet
            elif self._retime_sound(packet):
                yield packet

    def _rescaled(self, packet: Packet) -> Packet:
        if packet.stream is self._video and packet.time_base != self._unit:
            packet.rescale_ts(self._unit)
        return packet

    def _times_ahead(self) -> list[int]:
        while sum(held.stream is self._video for held in self._held) < _PACKETS_TO_FIND_THE_EARLIEST:
            if (packet := next(self._packets, None)) is None:
                break
            self._held.append(packet)
        return [held.pts for held in self._held if held.stream is self._video and held.pts is not None]

    def _date_first(self, packet: Packet) -> None:
        # RTSP gives its first packet no time.
        if packet.dts is None and (ahead := self._times_ahead()):
            packet.pts = min(ahead) - self._frame_step()

    def _date_beheaded(self, keyframe: Packet) -> None:
        """Its time was lost with its header. A recording needs one, and it is shown after all before it."""
        if self._latest is not None:
            keyframe.pts = self._latest = self._latest + self._frame_step()
            keyframe.dts = self._last_dts = self._last_dts + self._frame_step()

    def _shifted(self, stamp: int) -> int:
        return self._last_dts + unwrapped(stamp + self._offset - self._last_dts, self._wrap)

    def _retime_video(self, packet: Packet, joined: bool) -> None:
        stamp = _stamp(packet) or 0
        stored_dts = packet.dts if self._stores_dts else None
        leap = None
        if joined and self._latest is not None:
            step = self._shifted(stamp) - self._latest
            earliest = self._shifted(stamp if stored_dts is None else stored_dts)
            if earliest < self._last_dts or step > self._longest_step or (step < 0 and packet.is_keyframe):
                leap = float(step * self.time_base)
        if leap is not None or not joined:
            self._join(packet, stamp, stored_dts if joined else None, leap)
        shown = self._shifted(stamp)
        dts = self._decoding_time(shown) if stored_dts is None else self._shifted(stored_dts)
        packet.pts, packet.dts = None if packet.pts is None else shown, dts
        self._last_dts, self._latest = dts, max(shown, self._latest or 0)

    def _join(self, packet: Packet, stamp: int, dts: int | None, leap: float | None) -> None:
        due = 0 if self._latest is None else self._latest + self._frame_step()
        if dts is not None and not packet.is_keyframe:
            self._offset = self._last_dts + self._frame_step() - dts
        else:
            # Frames that follow in the stream may be shown earlier.
            ahead = self._times_ahead() if leap is not None else []
            self._offset = due - min([stamp, *(t for t in ahead if (stamp - t) * self.time_base < 1)])
        if self._latest is not None:
            seconds = time.monotonic() - self._heard if leap is None else leap
            self.joins.append(Join(due, seconds, leap is None))

    def _decoding_time(self, pts: int) -> int:
        while len(self._reordered) < self._video.cctx.reorder_depth:
            heapq.heappush(self._reordered, min([pts, *self._reordered]) - self._frame_step())
        return heapq.heappushpop(self._reordered, pts)

    def _retime_sound(self, packet: Packet) -> bool:
        """Shift sound as the video is, or as it was if the sound has yet to jump; False if neither fits."""
        stamp = _stamp(packet)
        if stamp is None:
            return False
        scale = float(self.time_base) / float(fraction(packet.time_base))
        now = round((self._latest or 0) * scale)
        offset, last = self._sounds.get(packet.stream_index, (self._offset, -1))
        shifted = {
            choice: now + unwrapped(stamp + round(choice * scale) - now, self._wrap)
            for choice in (offset, self._offset)
        }
        fitting = [
            (pts, choice)
            for choice, pts in shifted.items()
            if pts > last and abs(pts - now) <= self._longest_step * scale
        ]
        if fitting:
            last, offset = min(fitting)
            packet.pts = packet.dts = last
            self._sounds[packet.stream_index] = offset, last
        return bool(fitting)
