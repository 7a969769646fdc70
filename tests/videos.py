"""Makes the real, encoded videos that the tests read."""

import subprocess
from fractions import Fraction

import av
import cv2
import numpy as np

WIDTH, HEIGHT = 256, 144


def take(seed, frames, size=(WIDTH, HEIGHT), rate=25):
    """Return the RGB frames of a slow pan over a textured scene that the seed decides."""
    random = np.random.default_rng(seed)
    width, height = size
    travel = width // 2
    scene = np.zeros((height, width + travel, 3), np.float32) + random.uniform(70, 180, 3)
    for cells, strength in ((3, 40), (9, 25), (30, 14)):
        noise = random.normal(0, strength, (cells, 2 * cells, 1)) + random.normal(
            0, strength / 2, (cells, 2 * cells, 3)
        )
        scene += cv2.resize(noise.astype(np.float32), scene.shape[1::-1], interpolation=cv2.INTER_CUBIC)
    for _ in range(25):
        corner = random.uniform(0, 1, 2) * scene.shape[1::-1]
        extent = random.uniform(0.03, 0.15, 2) * width
        colour = random.uniform(20, 235, 3).tolist()
        cv2.rectangle(scene, corner.astype(int), (corner + extent).astype(int), colour, -1)
    scene = scene.clip(0, 255).astype(np.uint8)
    shifts = travel / 2 * (1 - np.cos(np.arange(frames) / (4 * rate)))
    return [cv2.warpAffine(scene, np.float32([[1, 0, -shift], [0, 1, 0]]), size) for shift in shifts]


def shots(*lengths, size=(WIDTH, HEIGHT)):
    """Return unlike takes of those lengths, cut together."""
    return [frame for seed, length in enumerate(lengths) for frame in take(seed, length, size)]


def encode(path, frames, rate=25, codec="libx264", pixel_format="yuv420p", **codec_options):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, Fraction(rate), options=codec_options)
        stream.cctx.height, stream.cctx.width = frames[0].shape[:2]
        stream.cctx.pix_fmt = pixel_format
        for image in frames:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        container.mux(stream.encode())
    return path


def ffmpeg(*arguments):
    """Run the ffmpeg program, and return its last argument, the output."""
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, arguments)], check=True)
    return arguments[-1]
