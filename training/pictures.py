"""Small drawing tools for synthetic footage. A clip is a list of thumbnails, never changed in place."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from otio_shots.values import THUMBNAIL_HEIGHT, THUMBNAIL_WIDTH, Floats, Pixels

HEIGHT, WIDTH = THUMBNAIL_HEIGHT, THUMBNAIL_WIDTH
type Clip = list[Pixels]
type Random = np.random.Generator

Y, X = (np.mgrid[:HEIGHT, :WIDTH] / np.array([HEIGHT, WIDTH])[:, None, None] - 0.5).astype(np.float32)


def pick[T](random: Random, weights: dict[T, float]) -> T:
    shares = np.array(list(weights.values()), float)
    return list(weights)[random.choice(len(shares), p=shares / shares.sum())]


def log_uniform(random: Random, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def colour(random: Random) -> list[float]:
    return [float(level) for level in np.clip(random.uniform(0, 255) + random.normal(0, 50, 3), 0, 255)]


def solid(levels: ArrayLike) -> Pixels:
    return np.full((HEIGHT, WIDTH, 3), levels, np.uint8)


def mix(one: Pixels, other: Pixels, share: float) -> Pixels:
    return np.asarray(cv2.addWeighted(one, 1 - share, other, share, 0), np.uint8)


def matte(one: Pixels, other: Pixels, shares: ArrayLike) -> Pixels:
    cover = np.clip(shares, 0, 1).astype(np.float32)
    return np.asarray(cv2.blendLinear(one, other, 1 - cover, cover), np.uint8)


def graded(image: Pixels, gain: float, offset: float = 0) -> Pixels:
    return np.asarray(cv2.addWeighted(image, gain, image, 0, offset), np.uint8)


def blurred(image: Pixels, across: float, down: float) -> Pixels:
    size = (1 + 2 * round(min(abs(across), 60) / 2), 1 + 2 * round(min(abs(down), 40) / 2))
    return image if size == (1, 1) else np.asarray(cv2.blur(image, size), np.uint8)


def moved(
    image: Pixels,
    x: float = 0,
    y: float = 0,
    zoom: float = 1,
    degrees: float = 0,
    *,
    border: int = cv2.BORDER_REFLECT,
) -> Pixels:
    camera = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), degrees, zoom) + np.array(
        [[0, 0, x], [0, 0, y]]
    )
    return np.asarray(cv2.warpAffine(image, camera, (WIDTH, HEIGHT), borderMode=border), np.uint8)


def clouds(random: Random, cells: int) -> Floats:
    """Return smooth noise over the picture, with a deviation near 1."""
    noise = random.normal(size=(cells, 2 * cells)).astype(np.float32)
    return np.asarray(cv2.resize(noise, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC), np.float32)


def wander(random: Random, count: int, smoothness: float) -> Floats:
    """Return a smooth random series with a deviation near 1."""
    reach = int(3 * smoothness) + 1
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / smoothness) ** 2)
    series = np.convolve(random.normal(size=count + 2 * reach), kernel / np.linalg.norm(kernel), "valid")
    return series.astype(np.float32)


def lettering(random: Random, lines: int, top: float, size: float) -> Floats:
    """Return a matte of lines of text. `top` is a share of the height."""
    canvas = np.zeros((3 * HEIGHT, 3 * WIDTH), np.uint8)
    left = int(random.uniform(10, 120))
    for line in range(lines):
        text = "".join(random.choice(list("aeinorstHKMW  "), random.integers(6, 26)))
        place = (left, int(3 * HEIGHT * top + 32 * size * (line + 1)))
        cv2.putText(canvas, text, place, cv2.FONT_HERSHEY_SIMPLEX, size, (255,), 2)
    return np.asarray(cv2.resize(canvas, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) / 255, np.float32)
