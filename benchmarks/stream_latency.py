"""Time each cut from FFmpeg sending its frame, in real time, to the event that reports it.

python -m benchmarks.stream_latency VIDEO [--seconds 60] [--height 720] [--ways pipe udp rtsp hls]

For HLS the time counts from the segment that holds the frame one second after the cut: once from the
filter's request for it, and once from FFmpeg sending that segment's last frame.
"""

import argparse
import fcntl
import os
import statistics
import subprocess
import tempfile
import termios
import threading
import time
from contextlib import ExitStack, suppress
from fractions import Fraction
from pathlib import Path

from tests.commands import wait_until
from tests.stream.reading import TS_PACKET, command, cuts, detected, named
from tests.stream.senders import (
    FFMPEG,
    TRANSPORT,
    free_udp_port,
    http_folder,
    killed_after,
    rtsp_server,
    wait_for_udp,
)
from tests.videos import ffmpeg

WAYS = ("pipe", "udp", "rtsp", "hls")
PADDING_PACKET = b"\x47\x1f\xff\x10".ljust(TS_PACKET, b"\xff")


def as_broadcast(video, folder, seconds, height, segment_seconds):
    """Encode as a live encoder would: with B-frames, sound, and keyframes that ignore the cuts."""
    rate = round(detected(video, end="2f").media.rate)
    inputs = ["-i", video, "-f", "lavfi", "-i", "sine=r=48000", "-map", "0:v:0", "-map", "1", "-shortest"]
    picture = ["-vf", f"scale=-2:{height}", "-r", rate, "-pix_fmt", "yuv420p", "-preset", "veryfast"]
    keyframes = ["-g", rate * segment_seconds, "-sc_threshold", 0]
    return ffmpeg(*inputs, "-t", seconds, *picture, *keyframes, folder / "broadcast.mp4")


def note_frames(log, rate, sent):
    """Read FFmpeg's `framecrc` lines, one for each frame that it sends."""
    with os.fdopen(log, "rb") as lines:
        for line in lines:
            if line.startswith(b"#tb"):
                unit = Fraction(line.split()[-1].decode())
            elif line.startswith(b"0,"):
                sent[round(int(line.split(b",")[2]) * unit * rate)] = time.monotonic()


def wait_for_reader(pipe):
    """Or the first cuts would be charged with the start of Python."""
    pipe.write(PADDING_PACKET)
    wait_until(lambda: not any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4))))


def connect(way, video, segment_seconds, stack, log, fetched):
    """Start the filter, and FFmpeg once the filter is ready. Return the filter and its events."""
    frame_log = ["-an", "-c", "copy", "-flush_packets", 1, "-f", "framecrc", "pipe:2"]
    sender = [*FFMPEG, "-re", "-i", video, *frame_log]

    def send(*output, **options):
        process = subprocess.Popen(map(str, [*sender, *output]), stderr=log, **options)
        stack.enter_context(killed_after(process))

    def on_request(path):
        if not fetched:
            send(
                "-c", "copy", "-hls_time", segment_seconds, "-hls_list_size", 0, video.with_name("live.m3u8")
            )
            wait_until(video.with_name("live.m3u8").exists)
        fetched.setdefault(path, time.monotonic())

    if way == "rtsp":
        source, _ = stack.enter_context(rtsp_server([*sender, *TRANSPORT], stderr=log))
    elif way == "hls":
        source = stack.enter_context(http_folder(video.parent, on_request)) + "/live.m3u8"
    else:
        port = free_udp_port()
        source = f"udp://127.0.0.1:{port}?localaddr=127.0.0.1" if way == "udp" else "-"
    process, events = stack.enter_context(command(source))
    if way == "udp":
        wait_for_udp(process.pid, port)
        send(*TRANSPORT, f"udp://127.0.0.1:{port}?pkt_size=1316")
    elif way == "pipe":
        wait_for_reader(process.stdin)
        send(*TRANSPORT, "-", stdout=process.stdin)
    return process, events


def spread(delays):
    return f"median {statistics.median(delays):.2f}, longest {max(delays):.2f}"


def measure(way, video, detection, segment_seconds):
    """Return the figures for one way. The last two seconds lack a look-ahead, and are left out."""
    rate, frames = int(detection.media.rate), detection.media.frames
    sent, fetched, events, (reading, log) = {}, {}, [], os.pipe()
    threading.Thread(target=note_frames, args=[reading, rate, sent], daemon=True).start()
    with ExitStack() as stack:
        stack.callback(os.close, log)
        process, lines = connect(way, video, segment_seconds, stack, log, fetched)
        listener = threading.Thread(
            target=lambda: events.extend(event | {"at": time.monotonic()} for event in lines)
        )
        listener.start()
        expected = [shot.start for shot in detection.shots[1:]]
        due = {frame for frame in expected if frame < frames - 2 * rate}
        wait_until(lambda: frames - 1 in sent or process.poll() is not None, frames / rate + 90)
        with suppress(AssertionError):
            wait_until(lambda: due <= set(cuts(events)), 30)
        time.sleep(1 + 2 * segment_seconds * (way == "hls"))
        process.terminate()
        listener.join()
    told = {
        e["frame"]: e["at"] for e in named(events, "boundary") if e["kind"] == "cut" and e["frame"] in due
    }
    found = [frame for frame in cuts(events) if frame < frames - 2 * rate]
    figures = {"boundaries equal those of detect": found == sorted(due), "cuts timed": len(told)}
    if way != "hls":
        return figures | {"seconds from the frame": spread([at - sent[frame] for frame, at in told.items()])}
    length = rate * segment_seconds
    segments = [((frame + rate) // length, at) for frame, at in told.items()]
    return figures | {
        "seconds from the request": spread([at - fetched[f"/live{index}.ts"] for index, at in segments]),
        "seconds from the segment's last frame": spread(
            [at - sent[min((index + 1) * length, frames) - 1] for index, at in segments]
        ),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("video", type=Path)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=WAYS)
    for option, default in {"seconds": 60, "height": 720, "segment-seconds": 2}.items():
        parser.add_argument(f"--{option}", type=int, default=default)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        broadcast = as_broadcast(
            given.video, Path(scratch), given.seconds, given.height, given.segment_seconds
        )
        reference = detected(broadcast)
        for way in given.ways:
            print(f"{way}: {measure(way, broadcast, reference, given.segment_seconds)}", flush=True)
