"""Draws sample.mp4: a day at the coast in five shots, a dissolve, then a city night in four.

python samples/make_sample.py && otio-shots detect samples/sample.mp4
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import av
import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
Colour = tuple[int, int, int]

RATE, SAMPLE_RATE = 24, 48000
SIZE = (640, 360)
SET_WIDTH, SET_HEIGHT = 1920, 1080
DISSOLVE_FRAMES = 18
random = np.random.default_rng(7)


def fill(image: Image, colour: Colour, *points: tuple[float, float]) -> None:
    cv2.fillPoly(image, [np.array(points, np.int32)], colour, cv2.LINE_AA)


def box(image: Image, colour: Colour, x: float, y: float, width: float, height: float) -> None:
    fill(image, colour, (x, y), (x + width, y), (x + width, y + height), (x, y + height))


def gradient(*stops: tuple[int, Colour]) -> Image:
    rows, colours = zip(*stops, strict=True)
    column = np.stack(
        [np.interp(range(SET_HEIGHT), rows, channel) for channel in zip(*colours, strict=True)], 1
    )
    return np.repeat(column[:, None], SET_WIDTH, 1).astype(np.uint8)


def coast() -> Callable[[int], Image]:
    scenery = gradient(
        (0, (70, 145, 225)), (560, (205, 230, 245)), (561, (40, 135, 175)), (1080, (15, 85, 135))
    )
    for x, y in random.uniform((0, 60), (SET_WIDTH, 400), (12, 2)):
        for dx, dy, radius in random.uniform((-70, -12, 22), (70, 12, 42), (7, 3)):
            cv2.ellipse(
                scenery, ((x + dx, y + dy), (3 * radius, 1.3 * radius), 0), (246, 249, 252), -1, cv2.LINE_AA
            )
    for x, y in random.uniform((0, 570), (SET_WIDTH, SET_HEIGHT), (420, 2)):
        box(scenery, (120, 190, 215), x, y, (y - 520) / 9, (y - 400) / 170)
    fill(scenery, (105, 150, 135), (0, 562), (0, 470), (160, 420), (330, 490), (450, 470), (640, 562))
    fill(scenery, (150, 125, 95), (1180, 760), (1290, 600), (1920, 540), (1920, 860), (1500, 820))
    fill(scenery, (95, 160, 80), (1270, 620), (1340, 545), (1620, 500), (1920, 490), (1920, 590))
    for band in range(6):
        top, half = 540 - 52 * (band + 1), 52 - 4 * band
        colour = (215, 60, 55) if band % 2 else (250, 248, 240)
        fill(
            scenery,
            colour,
            (1500 - half, top + 52),
            (1504 - half, top),
            (1496 + half, top),
            (1500 + half, top + 52),
        )
    box(scenery, (255, 225, 130), 1478, 192, 44, 36)
    fill(scenery, (55, 60, 75), (1466, 192), (1500, 155), (1534, 192))

    def draw(frame: int) -> Image:
        image, x, y = scenery.copy(), 520 + 0.7 * frame, 720 + 5 * np.sin(frame / 9)
        fill(image, (120, 65, 45), (x - 110, y), (x + 125, y), (x + 80, y + 45), (x - 85, y + 45))
        fill(image, (252, 250, 240), (x - 6, y - 12), (x - 6, y - 260), (x - 105, y - 12))
        fill(image, (250, 175, 60), (x + 6, y - 12), (x + 6, y - 225), (x + 110, y - 12))
        return image

    return draw


def city() -> Callable[[int], Image]:
    scenery = gradient((0, (18, 14, 48)), (800, (120, 50, 105)), (1080, (120, 50, 105)))
    cv2.circle(scenery, (430, 210), 70, (245, 238, 210), -1, cv2.LINE_AA)
    for x, y in random.uniform((0, 0), (SET_WIDTH, 480), (160, 2)):
        box(scenery, (220, 215, 240), x, y, 2, 2)
    for shade, tallest in (((58, 36, 84), 520), ((28, 22, 48), 400)):
        for x in range(-40, SET_WIDTH, 150):
            height = int(random.uniform(0.4, 1) * tallest)
            box(scenery, shade, x, 850 - height, 128, height)
            for y in range(870 - height, 820, 36):
                for column in np.flatnonzero(random.random(4) < 0.4):
                    box(scenery, (255, 205, 110), x + 14 + 28 * int(column), y, 14, 18)
    box(scenery, (36, 30, 50), 0, 850, SET_WIDTH, 230)
    for x in range(0, SET_WIDTH, 130):
        box(scenery, (150, 140, 150), x, 1000, 70, 6)

    def draw(frame: int) -> Image:
        image, x = scenery.copy(), 400 + 2 * frame
        box(image, (200, 55, 70), x, 830, 360, 115)
        for window in range(5):
            box(image, (255, 230, 160), x + 20 + 66 * window, 850, 52, 42)
        for wheel in (70, 290):
            cv2.circle(image, (x + wheel, 948), 24, (12, 10, 20), -1, cv2.LINE_AA)
        return image

    return draw


def film(draw: Callable[[int], Image], shots: list[tuple[int, float, float, float]]) -> Iterator[Image]:
    """Film a set. Each shot has its length, the point that it looks at, and how wide it sees."""
    clock = 0
    for length, x, y, width in shots:
        for frame in range(length):
            scale = 2 * SIZE[0] / width * (1 + frame / 1500)
            camera = np.array([[scale, 0, SIZE[0] - scale * x], [0, scale, SIZE[1] - scale * y]])
            large = cv2.warpAffine(draw(clock + frame), camera, (2 * SIZE[0], 2 * SIZE[1]))
            yield np.asarray(cv2.resize(large, SIZE, interpolation=cv2.INTER_AREA), np.uint8)
        clock += length


def main() -> None:
    wide, boat, lighthouse = (960, 540, 1920), (620, 620, 820), (1480, 400, 860)
    moon, bus = (620, 400, 1200), (760, 820, 900)
    day = list(film(coast(), [(60, *wide), (48, *boat), (48, *lighthouse), (48, *boat), (69, *wide)]))
    night = list(film(city(), [(69, *wide), (48, *bus), (48, *moon), (60, *wide)]))
    shares = np.arange(1, DISSOLVE_FRAMES + 1) / (DISSOLVE_FRAMES + 1)
    mixed = [
        np.asarray(cv2.addWeighted(outgoing, 1 - share, incoming, share, 0), np.uint8)
        for outgoing, incoming, share in zip(day[-DISSOLVE_FRAMES:], night, shares, strict=False)
    ]
    frames = day[:-DISSOLVE_FRAMES] + mixed + night[DISSOLVE_FRAMES:]

    seconds = np.arange(len(frames) * SAMPLE_RATE // RATE) / SAMPLE_RATE
    chord = sum(np.sin(2 * np.pi * pitch * seconds) for pitch in (220, 277.2, 329.6)) * np.sin(seconds) ** 2
    sound = av.AudioFrame.from_ndarray(np.array([0.03 * chord] * 2, np.float32), "fltp", "stereo")
    sound.sample_rate = SAMPLE_RATE

    with av.open(
        Path(__file__).with_name("sample.mp4"), "w", options={"movflags": "+faststart"}
    ) as container:
        container.metadata["timecode"] = "01:00:00:00"
        video = container.add_stream("libx264", RATE, options={"crf": "26"})
        video.cctx.width, video.cctx.height = SIZE
        audio = container.add_stream("aac", SAMPLE_RATE)
        audio.cctx.bit_rate = 32000
        for image in frames:
            container.mux(video.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        container.mux([*video.encode(), *audio.encode(sound), *audio.encode()])


if __name__ == "__main__":
    main()
