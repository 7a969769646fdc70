"""The timestamp at which a decoded frame is shown."""

from typing import Any

import av
from av.video.frame import PictureType


class Stamps:
    """Tell it of each packet that is `sent` to the decoder, and ask it the time `of` each frame.

    AVI, and files remuxed from it or from a bare stream, stamp B-frames in the order of decoding. That
    shows when a B-frame comes out of packets whose times never went back, and sets `in_decoding_order`.
    Times then depend on every frame being decoded.
    """

    def __init__(self) -> None:
        self.in_decoding_order = False
        self._sent_pts: int | None = None
        self._only_forward = True
        self._delay: int | None = None

    def sent(self, packet: av.Packet[Any]) -> None:
        self._only_forward &= packet.pts is not None and (
            self._sent_pts is None or packet.pts > self._sent_pts
        )
        self._sent_pts = packet.pts

    def restart(self) -> None:
        """Note that the next packet does not follow the last."""
        self._sent_pts = None

    def of(self, frame: av.VideoFrame) -> int | None:
        if self._delay is None and frame.pts is not None and frame.dts is not None:
            self._delay = frame.dts - frame.pts
        self.in_decoding_order |= (
            self._only_forward and frame.pict_type == PictureType.B and bool(self._delay)
        )
        if not self.in_decoding_order:
            return frame.best_effort_timestamp
        return None if frame.dts is None else frame.dts - (self._delay or 0)
