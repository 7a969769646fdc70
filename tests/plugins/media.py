"""Videos of shots whose frames show their own number, at each rate, timecode and count of audio streams.

TEST_ALL_MEDIA=1 tries every audio count with every rate and timecode, in place of one with each.
"""

import os
from fractions import Fraction

import cv2

from tests.videos import HEIGHT, WIDTH, encode, ffmpeg, shots

BITS, BAR_HEIGHT = 16, 16
WITHOUT_BARS = f"0,0,{WIDTH},{HEIGHT - BAR_HEIGHT}"
NTSC = Fraction(1000, 1001)
LENGTHS, CUTS = (31, 37, 32), (31, 68)
# The rate, the start timecode, and that timecode as a count of frames.
CLOCKS = [
    *((rate, None, 0) for rate in (24 * NTSC, 25, 30 * NTSC, 50, 60 * NTSC)),
    *((rate, "01:00:00:00", 3600 * round(rate)) for rate in (24 * NTSC, 25, 30 * NTSC, 50, 60 * NTSC)),
    (30 * NTSC, "00:59:59;10", 107872),
    (60 * NTSC, "00:59:59;10", 215734),
]
MEDIA = {
    f"{float(rate):.5g} fps, timecode {timecode}, {audio} audio": (Fraction(rate), timecode, first, audio)
    for index, (rate, timecode, first) in enumerate(CLOCKS)
    for audio in (range(3) if os.environ.get("TEST_ALL_MEDIA") else [index % 3])
}


def numbered_video(path, lengths, rate, timecode=None, audio_streams=1):
    """Return a video of shots, with each frame's number as black and white bars along its lower edge."""
    frames = shots(*lengths)
    for number, frame in enumerate(frames):
        for bit in range(BITS):
            frame[-BAR_HEIGHT:, bit * WIDTH // BITS :][:, : WIDTH // BITS] = 255 * (number >> bit & 1)
    silent = encode(path.with_suffix(".silent.mp4"), frames, rate, preset="veryfast")
    sound = ["-f", "lavfi", "-i", f"sine=r=48000:d={float(len(frames) / rate)}"]
    maps = ["-map", "0", *["-map", "1"] * audio_streams, *(["-timecode", timecode] if timecode else [])]
    return ffmpeg("-i", silent, *sound, *maps, "-c:v", "copy", "-c:a", "pcm_s16le", path)


def number_in(path):
    row = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)[-2]
    width = len(row) // BITS
    return sum(int(row[bit * width + width // 2] > 100) << bit for bit in range(BITS))
