"""From packets to pictures, going on past those that cannot be decoded."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple, cast

import av
from av.video.codeccontext import VideoCodecContext
from av.video.frame import PictureType
from av.video.stream import VideoStream

from otio_shots.media.coarse.replay import Spared
from otio_shots.media.codec import CodecSetup, on_hardware
from otio_shots.media.facts import fraction
from otio_shots.media.stamps import Stamps
from otio_shots.media.thumbnails import Thumbnailer
from otio_shots.values import Pixels

# Packets up to this size may only repeat a picture or end the stream.
_SMALLEST_PICTURE_BYTES = 32
_MOST_SPARED_WAITING = 128


class Picture(NamedTuple):
    """A frame before it has a number. If it was `spared` from decoding, `image` is that of the next.

    `sound` is False where damage may have smeared it, and `after_loss` is set where frames before it may
    be missing. `borrows` marks a B-frame, which is built on the frame shown after it too.
    """

    pts: int | None
    duration: int
    image: Pixels
    sound: bool
    after_loss: bool = False
    borrows: bool = False
    spared: Spared | None = None


class Inspector:
    """Makes pictures of frames. `failed` stays set from an error until the next keyframe."""

    def __init__(self, thumbnailer: Thumbnailer):
        self._thumbnailer = thumbnailer
        self.failed = False
        self._older = 0

    def fail(self, older: int = 0) -> None:
        """Note a lost frame. The next `older` frames were decoded before it, and so repair nothing."""
        self.failed, self._older = True, older

    def picture(self, frame: av.VideoFrame, pts: int | None, *, key: bool = False) -> Picture:
        corrupt = frame.is_corrupt or bool(frame.decode_error_flags)
        repairs = (key or frame.key_frame) and not self._older
        after_loss, self._older = self.failed, max(self._older - 1, 0)
        self.failed = corrupt or (self.failed and not repairs)
        borrows = frame.pict_type == PictureType.B
        return Picture(pts, frame.duration, self._thumbnailer(frame), not self.failed, after_loss, borrows)


class Decoder(Inspector):
    """Decodes on all cores. `first` keeps the first frame, for the facts that only it holds."""

    def __init__(self, stream: VideoStream, thumbnailer: Thumbnailer, setup: CodecSetup, hwaccel: str | None):
        super().__init__(thumbnailer)
        self._setup = setup
        self._hardware = on_hardware(stream.cctx, hwaccel) if hwaccel else None
        self._spared: deque[Spared] = deque(maxlen=_MOST_SPARED_WAITING)
        self._shown_pts: int | None = None
        frames_per_unit = fraction(stream.guessed_rate) * fraction(stream.time_base)
        self._frame_units = int(1 / frames_per_unit) if frames_per_unit else 0
        self._key_pts: int | None = None
        self._owed_pts: int | None = None
        self._shown_until: int | None = None
        self.stamps = Stamps()
        self.first: av.VideoFrame | None = None

    def pictures(self, packets: Iterable[av.Packet[Any] | Spared | None]) -> Iterator[Picture]:
        """Yield pictures in the order shown.

        None stands for lost packets. After it, or after an empty packet, decoding starts afresh.
        """
        self.failed, self._older = False, 0
        codec = None
        for packet in chain(packets, [av.Packet()]):
            if isinstance(packet, Spared):
                self._spared.append(packet)
                continue
            if packet is not None and packet.size:
                codec = codec or self._codec(packet)
                self._note(packet)
                yield from self._decode(codec, packet)
                continue
            if codec:
                yield from self._drain(codec, whole=packet is not None)
                codec = None
            if packet is None:
                self.fail()

    def _codec(self, packet: av.Packet[Any]) -> VideoCodecContext:
        codec = cast(VideoStream, packet.stream).cctx
        if self._hardware and self.first is None:
            # Only the container's own decoder tells the rotation, on which a crop depends.
            self._setup.restart(codec, packet, alone=True)
            list(chain(self._decode(codec, packet), self._decode(codec, None)))
        codec = self._hardware or codec
        self._setup.restart(codec, packet)
        self._spared.clear()
        self._owed_pts = self._shown_pts = None
        self.stamps.restart()
        return codec

    def _note(self, packet: av.Packet[Any]) -> None:
        self.stamps.sent(packet)
        # Video that refreshes a strip at a time marks its packets, but no frame, as key.
        self._key_pts = packet.pts if packet.is_keyframe else self._key_pts
        if packet.pts is not None and not packet.is_discard and packet.size > _SMALLEST_PICTURE_BYTES:
            later = packet.is_keyframe or self._owed_pts is None or packet.pts > self._owed_pts
            self._owed_pts = packet.pts if later else self._owed_pts

    def _drain(self, codec: VideoCodecContext, *, whole: bool) -> Iterator[Picture]:
        pictures = list(self._decode(codec, None))
        # Lost packets may hold frames that belong before the last of these.
        in_place = len(pictures) - (0 if whole else codec.reorder_depth)
        yield from (each if n < in_place else each._replace(sound=False) for n, each in enumerate(pictures))
        # PyAV drops an error that comes while draining, and the frames behind it; so see what came out.
        if (
            self._owed_pts is not None
            and self._shown_until is not None
            and self._owed_pts > self._shown_until
        ):
            self.fail()

    def _decode(self, codec: VideoCodecContext, packet: av.Packet[Any] | None) -> Iterator[Picture]:
        try:
            frames = codec.decode(packet)
        except av.FFmpegError, MemoryError:
            self.fail(codec.reorder_depth)
            return
        for frame in frames:
            pts = self.stamps.of(frame)
            # The second field of a frame may have a packet of its own.
            until = None if frame.pts is None else frame.pts + self._frame_units * 3 // 4
            self._shown_until = None if self.stamps.in_decoding_order else until
            key = frame.pts is not None and frame.pts == self._key_pts
            try:
                picture = self.picture(frame, pts, key=key)
            except av.FFmpegError:
                # A damaged header can ask for colours that cannot be converted.
                self.fail()
                continue
            self.first = self.first or frame
            yield from self._spared_before(picture)
            yield picture

    def _spared_before(self, picture: Picture) -> Iterator[Picture]:
        """Put the frames that were passed over in their places, as sound as the frame after them."""
        shown, self._shown_pts = self._shown_pts, picture.pts
        if shown is None or picture.pts is None:
            return
        for spared in sorted(each for each in self._spared if shown < each.pts < picture.pts):
            self._spared.remove(spared)
            yield picture._replace(pts=spared.pts, duration=0, borrows=True, spared=spared)
