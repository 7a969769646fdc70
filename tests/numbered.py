"""Videos whose frames show their own number, with a beep at each cut, and timelines for them."""

import json
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from otio_shots.exports.write import write
from otio_shots.media.container import open_file
from otio_shots.media.reader import VideoReader
from otio_shots.options import Options
from otio_shots.sequences.grouping import group
from otio_shots.values import Boundary, Detection, Shot

BITS, CELL = 12, 16
SAMPLE_RATE = 48000
BEEP_SECONDS = 0.02


def numbered_image(number):
    """Stripes for the bits of the number above, and red in the bottom left corner."""
    bits = [235 * (number >> bit & 1) + 10 for bit in range(BITS)]
    image = np.full((6 * CELL, BITS * CELL, 3), 110, np.uint8)
    image[: 4 * CELL] = np.repeat(bits, CELL)[None, :, None]
    image[4 * CELL :, : 2 * CELL] = (200, 40, 40)
    return image


def number_in(image):
    height, width = image.shape[:2]
    return sum(
        int(image[height // 3, (2 * bit + 1) * width // (2 * BITS), 1] > 128) << bit for bit in range(BITS)
    )


def numbered_video(
    path, frames, rate, cuts=(), *, shown=None, pitches=(1000,), codec="libx264", pixels="yuv420p", **options
):
    """`frames` are the pictures' times in frames, which they also show unless `shown` gives other numbers."""
    tick = Fraction(1, 1000 * rate.numerator)
    with av.open(str(path), "w") as container:
        picture = container.add_stream(codec, rate, options)
        picture.cctx.height, picture.cctx.width = numbered_image(0).shape[:2]
        picture.cctx.pix_fmt, picture.cctx.time_base = pixels, tick
        sounds = [container.add_stream("aac", SAMPLE_RATE, layout="mono") for _ in pitches]
        for time, number in zip(frames, shown or frames, strict=True):
            frame = av.VideoFrame.from_ndarray(numbered_image(number), "rgb24")
            frame.pts, frame.time_base = round(time / rate / tick), tick
            for packet in picture.encode(frame):
                packet.duration = round(1 / rate / tick)
                container.mux(packet)
        for packet in picture.encode():
            packet.duration = round(1 / rate / tick)
            container.mux(packet)
        for stream, pitch in zip(sounds, pitches, strict=True):
            samples = np.zeros(round((frames[-1] + 1) / rate * SAMPLE_RATE), np.float32)
            beep = 0.7 * np.sin(2 * np.pi * pitch * np.arange(BEEP_SECONDS * SAMPLE_RATE) / SAMPLE_RATE)
            for cut in (0, *cuts):
                samples[round(cut / rate * SAMPLE_RATE) :][: len(beep)] = beep
            sound = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
            sound.rate, sound.pts = SAMPLE_RATE, 0
            container.mux([*stream.encode(sound), *stream.encode()])
    return path


def cut_at(frame, confidence=1.0):
    return Boundary(frame, "cut", frame, frame, confidence)


def timeline_for(video, output, boundaries=(), *, distances=None, black=(), threshold=0.5, **facts):
    """Write a timeline with those boundaries (frames, for plain cuts), whatever a detector would find.

    `facts` replace those of the media.
    """
    with open_file(Path(video)) as container:
        reader = VideoReader(container, str(video), Options())
        for _ in reader.thumbnails():
            pass
    boundaries = [cut_at(boundary) if isinstance(boundary, int) else boundary for boundary in boundaries]
    media = replace(reader.media, **facts)
    edges = [0, *(boundary.frame for boundary in boundaries), media.frames]
    distances = [float("inf"), *(distances or [0.0] * len(boundaries))]
    shots = tuple(
        Shot(start, end, boundary, start in black, distance)
        for (start, end), boundary, distance in zip(
            pairwise(edges), [None, *boundaries], distances, strict=True
        )
    )
    write(Detection(media, shots, group(shots, threshold), threshold), output)
    return output


def edit(timeline, change):
    document = json.loads(timeline.read_text())
    change(document)
    timeline.write_text(json.dumps(document))


class Heard(NamedTuple):
    """Times in seconds from the first picture."""

    beeps: list[float]
    pitch: float
    end: float


def times_in(clip):
    with av.open(str(clip)) as container:
        return [frame.time for frame in container.decode(video=0)]


def numbers_in(clip):
    with av.open(str(clip)) as container:
        return [number_in(frame.to_ndarray(format="rgb24")) for frame in container.decode(video=0)]


def heard_in(clip, stream=0):
    with av.open(str(clip)) as container:
        sound = container.streams.audio[stream]
        converter, rate = av.AudioResampler("fltp"), sound.cctx.sample_rate
        frames = list(container.decode(sound))
        samples = np.concatenate([converter.resample(frame)[0].to_ndarray()[0] for frame in frames])
        loud = np.flatnonzero(np.abs(samples) > 0.2)
        onsets = loud[np.diff(loud, prepend=-rate) > 0.005 * rate]
        pitch = np.abs(np.fft.rfft(samples, 16 * rate)).argmax() / 16
        end = float((sound.start_time + sound.duration) * sound.time_base)
        return Heard((frames[0].time + onsets / rate).tolist(), pitch, end)
