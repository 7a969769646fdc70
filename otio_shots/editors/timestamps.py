"""A cut list in timestamps, for the Blender add-on.

Our frames count from the first picture, and each picture goes to the nearest one. Blender counts from the
start that the stream declares, and shows a picture only once its time has come. The two differ in a
capture that begins between keyframes, in an AVI with B-frames, and at a variable rate.
"""

from contextlib import suppress
from fractions import Fraction
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from otio_shots.media.container import main_video_stream, open_file
from otio_shots.media.facts import fraction
from otio_shots.media.frames import decoded

FORMAT_VERSION = 1
_MOST_PACKETS_BETWEEN_KEYFRAMES = 10_000


def _timestamp_near(container: InputContainer, stream: VideoStream, time: Fraction, reach: Fraction) -> int:
    """Return the first timestamp within `reach` of `time`, or else `time`. Nothing is decoded."""
    low, high = time - reach, time + reach
    with suppress(av.FFmpegError):
        # A transport stream is searched by the time of decoding, which is a few frames earlier.
        container.seek(int(low - 8 * reach), stream=stream)
        packets = islice(container.demux(stream), _MOST_PACKETS_BETWEEN_KEYFRAMES)
        stamps = [packet.pts for packet in takewhile(lambda p: p.dts is None or p.dts < high, packets)]
        return min((pts for pts in stamps if pts is not None and low <= pts < high), default=round(time))
    return round(time)


def in_timestamps(video: Path, cut_list: dict[str, Any]) -> dict[str, Any]:
    """Return the cuts and sequences of our JSON in the stream's time base, from its declared start."""
    with open_file(video) as container:
        stream = main_video_stream(container, str(video))
        time_base, start = fraction(stream.time_base), stream.start_time or 0
        step = 1 / (Fraction(cut_list["rate"]) * time_base)
        first = next((pts for pts, _ in islice(decoded(container, stream), 1) if pts is not None), start)
        # Until the first picture's time has come, Blender shows it all the same.
        stamps = {0: 0} | {
            frame: _timestamp_near(container, stream, first + frame * step, step / 2) - start
            for frame in sorted({shot[edge] for shot in cut_list["shots"] for edge in ("start", "end")} - {0})
        }
    return {
        "version": FORMAT_VERSION,
        "rate": cut_list["rate"],
        "time_base": str(time_base),
        "cuts": [stamps[shot["start"]] for shot in cut_list["shots"][1:]],
        "sequences": [
            [each["name"], stamps[each["start"]], stamps[each["end"]]] for each in cut_list["sequences"]
        ],
    }
