"""The streaming filter for callers who decode for themselves."""

from fractions import Fraction

import av
import numpy as np
from numpy.typing import NDArray

from otio_shots.errors import InputError, OptionError
from otio_shots.live import events
from otio_shots.live.events import Event
from otio_shots.live.reporter import Reporter
from otio_shots.media.rate import snap_rate
from otio_shots.media.streams.pushed import NAME, PushedFrames
from otio_shots.options import Options
from otio_shots.values import Detection


def _rate(value: object) -> Fraction:
    try:
        parts = [getattr(value, part) for part in ("numerator", "denominator") if hasattr(value, part)]
        rate = Fraction(*parts) if parts else Fraction(str(value))
    except ValueError, ZeroDivisionError:
        rate = Fraction(0)
    if not Fraction(1, 1000) <= rate <= 1000:
        raise OptionError(f"rate cannot be {value!r}: give frames a second, such as 25 or '30000/1001'")
    return snap_rate(rate, 2e-4)


class FrameStream:
    """Takes frames one by one, and returns the events of `stream`.

    Parameters
    ----------
    rate
        Frames a second. 29.97 is taken for 30000/1001, and so on.
    bgr
        Whether arrays hold blue first, as OpenCV's do.
    **options
        As for `detect`.
    """

    def __init__(self, rate: object, *, bgr: bool = False, **options: object):
        parsed = Options.parse(**options)
        self._frames = PushedFrames(_rate(rate), parsed, bgr=bgr)
        self._reporter = Reporter(self._frames.media, parsed, self._frames.span.start)
        self._finished = False

    def push(self, frame: av.VideoFrame | NDArray[np.uint8], seconds: float | None = None) -> list[Event]:
        """Take the next frame, and return the events that it makes certain.

        The frame is placed by `seconds`, else by its own timestamp, else right after the one before.
        """
        self._check_running()
        frames, reporter = self._frames, self._reporter
        thumbnail = frames.thumbnail(frame, seconds)
        told = []
        if not reporter.media.width:
            reporter.media = frames.media
            told.append(reporter.note(events.started(reporter.start, NAME, frames.media)))
        if frames.clock.jump_seconds is not None and frames.span.holds(frames.frame):
            told.append(reporter.note(events.gap(frames.frame, "timestamps", frames.clock.jump_seconds)))
        return told + self._new_damage() + (reporter.push(thumbnail) if thumbnail else [])

    def finish(self) -> list[Event]:
        """Return the remaining events, down to `end`."""
        self._check_running()
        self._check_frames()
        self._finished = True
        self._frames.span.close()
        return self._new_damage() + self._reporter.finish(self._frames.span.end, "ended")

    def detection(self) -> Detection:
        """Return the shots and sequences so far."""
        self._check_frames()
        return self._reporter.detection()

    def _new_damage(self) -> list[Event]:
        return [
            self._reporter.note(damage) for damage in self._frames.span.damage[len(self._reporter.damage) :]
        ]

    def _check_running(self) -> None:
        if self._finished:
            raise InputError(f"{NAME}: the stream is already finished")

    def _check_frames(self) -> None:
        if self._reporter.end == self._reporter.start:
            raise InputError(f"{NAME}: no frame has been analysed")
