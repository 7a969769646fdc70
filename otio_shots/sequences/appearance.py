"""The default signature of a shot: its colours, their layout and its texture."""

import cv2
import numpy as np

from otio_shots.features.picture import dark_margins, grey, halve, inside_bars
from otio_shots.values import Floats, Pixels

_COLOUR_SHARE, _LAYOUT_SHARE, _TEXTURE_SHARE = 0.5, 0.25, 0.25
_LUMA_BINS, _CHROMA_BINS = 6, 12
# Most footage is nearly grey, so chroma bins are narrow there and widen outwards.
_CHROMA_KNEE, _CHROMA_LIMIT = 6, 80
# Without this, the noise of a flat picture would be scaled up to a layout.
_FLAT_CONTRAST = 30


def _shared_between_bins(bins: int) -> Floats:
    """Return the matrix that spreads half-bins over whole ones, so that no colour falls off an edge."""
    shares = np.maximum(1 - abs((np.arange(2 * bins) + 0.5) / 2 - (np.arange(bins)[:, None] + 0.5)), 0)
    return np.asarray(shares / shares.sum(0), np.float32)


_LUMA_SHARES, _CHROMA_SHARES = _shared_between_bins(_LUMA_BINS), _shared_between_bins(_CHROMA_BINS)
_CHROMA = 128 + 128 * np.arcsinh(np.arange(-128, 128) / _CHROMA_KNEE) / np.arcsinh(
    _CHROMA_LIMIT / _CHROMA_KNEE
)
_STRETCH_CHROMA = np.dstack([np.arange(256), _CHROMA, _CHROMA]).clip(0, 255).astype(np.uint8)


def _colour(pixels: Pixels) -> Floats:
    sizes = [2 * _LUMA_BINS, 2 * _CHROMA_BINS, 2 * _CHROMA_BINS]
    counts = np.asarray(
        cv2.calcHist([cv2.LUT(pixels, _STRETCH_CHROMA)], [0, 1, 2], None, sizes, [0, 256] * 3)
    )
    counts = _LUMA_SHARES @ (_CHROMA_SHARES @ counts @ _CHROMA_SHARES.T).reshape(sizes[0], -1)
    return np.asarray(np.sqrt(counts.ravel() / counts.sum()), np.float32)


def _layout(pixels: Pixels, count: int) -> Floats:
    cells = cv2.resize(pixels, (16, 9 * count), interpolation=cv2.INTER_AREA).reshape(count, -1, 3)
    mean = cells.mean(0, np.float32)
    contrast = ((mean - mean.mean(0)) * np.array([1, 2, 2], np.float32)).ravel()
    return np.asarray(contrast / (np.linalg.norm(contrast) + _FLAT_CONTRAST), np.float32)


def _texture(luma: Pixels) -> Floats:
    """Return the roots of a histogram of gradients: eight octaves of strength by eight directions."""
    across, down = (cv2.Sobel(luma, cv2.CV_32F, *order, ksize=1) for order in ((1, 0), (0, 1)))
    strength, angle = cv2.cartToPolar(across, down)
    octave = np.minimum(np.log2(strength + 1), 7).astype(np.uint8)
    direction = (angle * np.float32(8 / np.pi) + 0.5).astype(np.uint8) & 7
    counts = np.bincount((8 * octave + direction).ravel(), minlength=64)
    return np.asarray(np.sqrt(counts / luma.size), np.float32)


def appearance(keyframes: Pixels) -> Floats:
    """Return a vector of at most unit length for thumbnails of shape (n, 72, 128, 3), without black bars."""
    small = halve(keyframes)
    rows, columns = dark_margins(grey(small)).min(0).tolist()
    # The line next to a bar is a blend of both.
    small = inside_bars(small, rows + bool(rows), columns + bool(columns))
    pixels = np.asarray(cv2.cvtColor(small.reshape(-1, *small.shape[2:]), cv2.COLOR_RGB2YCrCb), np.uint8)
    parts = (
        (_COLOUR_SHARE, _colour(pixels)),
        (_LAYOUT_SHARE, _layout(pixels, len(small))),
        (_TEXTURE_SHARE, _texture(pixels[..., 0])),
    )
    return np.concatenate([share**0.5 * part for share, part in parts])
