"""Time `split` beside PySceneDetect's `split-video`, on the same cuts and with the same encoder settings.

python -m benchmarks.split_speed VIDEO... [--scenedetect PROGRAM] [--runs 3]

Both are handed the cuts, so neither detects. PySceneDetect encodes with the ffmpeg on the PATH.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import av

import otio_shots
from otio_shots.exports.write import write

CRF, PRESET = "22", "veryfast"


def commands(video, scratch, peer):
    detection = otio_shots.detect(video)
    write(detection, scratch / "cuts.json")
    starts = "".join(f"{shot.start + 1}\n" for shot in detection.shots)
    (scratch / "cuts.csv").write_text(f"Start Frame\n{starts}")
    channels = max((audio.channels for audio in detection.media.audio), default=2)
    encoder = f"-map 0:v:0 -map 0:a? -c:v libx264 -preset {PRESET} -crf {CRF} -c:a aac -b:a {96 * channels}k"
    ours = ["split", scratch / "cuts.json", "-q", "--codec", "h264", "--crf", CRF, "--preset", PRESET]
    theirs = ["-q", "-i", video, "load-scenes", "-i", scratch / "cuts.csv", "split-video", "--args", encoder]
    return [shot.end - shot.start for shot in detection.shots], {
        "otio-shots": [sys.executable, "-m", "otio_shots", *ours, "--output-dir"],
        "PySceneDetect": [peer, *theirs, "--output"],
    }


def timed(command, folder):
    """Return the seconds on the clock and on the processors."""
    shutil.rmtree(folder, ignore_errors=True)
    began, used = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([*command, folder], check=True, capture_output=True)
    return time.perf_counter() - began, sum(os.times()[2:4]) - used


def frames_in(clip):
    with av.open(str(clip)) as container:
        return container.streams.video[0].frames


def compare(video, scratch, peer, runs):
    lengths, programs = commands(video, scratch, peer)
    print(f"{video.name}: {len(lengths)} shots, {sum(lengths)} frames")
    times = [
        {name: timed(command, scratch / name) for name, command in programs.items()} for _ in range(runs)
    ]
    for name in programs:
        clock, processors = map(statistics.median, zip(*(run[name] for run in times), strict=True))
        clips = sorted((scratch / name).iterdir())
        right = sum(frames_in(clip) == length for clip, length in zip(clips, lengths, strict=False))
        megabytes = sum(clip.stat().st_size for clip in clips) / 1e6
        print(
            f"  {name:14} {clock:6.2f} s, CPU {processors:6.2f} s, {megabytes:.1f} MB, "
            f"{right} of {len(clips)} clips of the right length"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("videos", type=Path, nargs="+")
    parser.add_argument("--scenedetect", default="scenedetect", help="PySceneDetect's program")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    for video in arguments.videos:
        with tempfile.TemporaryDirectory() as scratch:
            compare(video.absolute(), Path(scratch), arguments.scenedetect, arguments.runs)
