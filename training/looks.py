"""What a whole programme may have been through: grading, bars, logos, grain and compression."""

from fractions import Fraction

import av
import cv2
import numpy as np

from otio_shots.shots.gaps import fill_gaps
from otio_shots.values import Skipped, Thumbnail
from training.pictures import HEIGHT, WIDTH, Clip, Random, X, Y, colour, lettering, log_uniform, matte, solid


def _grade(clip: Clip, random: Random) -> Clip:
    gain, offset = random.uniform(0.75, 1.2), 0.0
    style = random.random()
    if style < 0.25:
        gain = log_uniform(random, 0.15, 0.6)
    elif style < 0.45:
        gain = random.uniform(0.2, 0.55)
        offset = random.uniform(0.1, 0.6) * 255 * (1 - gain)
    saturation = random.choice([0, random.uniform(0.2, 1.3)], p=[0.25, 0.75])
    matrix = saturation * np.eye(3)[random.permutation(3)] + (1 - saturation) / 3
    matrix = np.hstack([matrix * gain * random.normal(1, 0.06, (3, 1)), np.full((3, 1), offset)])
    return [np.asarray(cv2.transform(image, matrix), np.uint8) for image in clip]


def _bars(clip: Clip, random: Random) -> Clip:
    across, down = [(1, 0), (0, 1), (1, 1)][random.integers(3)]
    rows, columns = across * int(random.integers(4, 19)), down * int(random.integers(10, 44))
    size = (WIDTH - 2 * columns, HEIGHT - 2 * rows)
    fill = colour(random) if random.random() < 0.2 else [0.0] * 3
    return [
        np.asarray(
            cv2.copyMakeBorder(
                cv2.resize(image, size), rows, rows, columns, columns, cv2.BORDER_CONSTANT, value=fill
            ),
            np.uint8,
        )
        for image in clip
    ]


def _logo(clip: Clip, random: Random) -> Clip:
    """Graphics that stay across cuts."""
    top = random.uniform(0, 0.85)
    graphic, cover = solid(245), lettering(random, int(random.integers(1, 3)), top, random.uniform(0.5, 1))
    if random.random() < 0.5:
        graphic = matte(solid(colour(random)), graphic, lettering(random, 2, 0.72, 0.6))
        cover = ((random.uniform(0.2, 0.35) < Y) | (random.uniform(0.2, 0.9) < X)).astype(np.float32)
    return [matte(image, graphic, cover) for image in clip]


def _counter(clip: Clip, random: Random) -> Clip:
    """Burnt-in timecode, a clock or a bar code, of which many places roll over at once."""
    height, width = int(random.integers(4, 12)), int(random.uniform(0.3, 1) * WIDTH)
    top, left = (
        random.choice([0, 3, HEIGHT - height - 3, HEIGHT - height]),
        random.integers(WIDTH - width + 1),
    )
    base, places = random.choice([2, 2, 4, 10]), int(random.integers(5, 10))
    patterns = random.integers(2, size=(base, *random.choice([(1, 2), (5, 3)])))
    glyphs = np.array([colour(random), colour(random)], np.uint8)[patterns]
    counts = random.integers(10**6) + np.arange(len(clip)) // random.choice([1, 1, 1, 25])
    marked = [image.copy() for image in clip]
    for image, count in zip(marked, counts, strict=True):
        strip = np.hstack(glyphs[count // base ** np.arange(places) % base])
        image[top : top + height, left : left + width] = cv2.resize(
            strip, (width, height), interpolation=cv2.INTER_AREA
        )
    return marked


def _grain(clip: Clip, random: Random) -> Clip:
    grain = random.normal(0, log_uniform(random, 1, 9), (16 * HEIGHT, WIDTH, 1)).repeat(3, 2).astype(np.int16)
    rows = random.integers(0, 15 * HEIGHT, len(clip))
    return [
        np.asarray(cv2.add(image, grain[row : row + HEIGHT], dtype=cv2.CV_8U), np.uint8)
        for image, row in zip(clip, rows, strict=True)
    ]


def _blocking(clip: Clip, random: Random) -> Clip:
    """Compress hard, with keyframes that pump, and decode without the loop filter."""
    encoder, decoder = av.CodecContext.create("libx264", "w"), av.CodecContext.create("h264", "r")
    encoder.width, encoder.height, encoder.pix_fmt = WIDTH, HEIGHT, "yuv420p"
    encoder.time_base, encoder.thread_count, decoder.thread_count = Fraction(1, 25), 1, 1
    encoder.options = {
        "preset": "superfast",
        "crf": str(random.integers(16, 30)),
        "g": str(random.integers(10, 60)),
    }
    decoder.options = {"skip_loop_filter": "all"}
    frames = [av.VideoFrame.from_ndarray(np.ascontiguousarray(image), "rgb24") for image in clip]
    packets = [packet for frame in [*frames, None] for packet in encoder.encode(frame)]
    decoded = [frame for packet in [*packets, None] for frame in decoder.decode(packet)]
    return [
        np.asarray(cv2.cvtColor(frame.to_ndarray(), cv2.COLOR_YUV2RGB_I420), np.uint8) for frame in decoded
    ]


def _skipping(clip: Clip, random: Random) -> Clip:
    """Leave frames undecoded, and fill the gaps as the detector does."""
    strides = random.choice([[2, 2, 2], [4, 4, 4], [1, 2, 3]])
    seen = {0, *random.choice(strides, len(clip)).cumsum().tolist()}
    frames = (Thumbnail(n, image) if n in seen else Skipped(n, image.copy) for n, image in enumerate(clip))
    return [thumbnail.image for thumbnail in fill_gaps(frames)]


_LOOKS = {_grade: 0.6, _logo: 0.2, _counter: 0.12, _grain: 0.25, _bars: 0.15, _blocking: 0.12, _skipping: 0.2}


def with_look(clip: Clip, random: Random) -> Clip:
    for look, chance in _LOOKS.items():
        if random.random() < chance:
            clip = look(clip, random)
    return clip
