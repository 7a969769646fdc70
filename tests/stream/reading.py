"""Feeding the filter, and reading what it tells."""

import json
import subprocess
from contextlib import contextmanager
from types import SimpleNamespace

import av
import opentimelineio as otio

import otio_shots
from tests.commands import start
from tests.stream.senders import killed_after

CUTS, FRAMES = [40, 80, 115], 150
TS_PACKET = 188


def piped(*parts):
    """A file object that cannot seek. It gives the bytes, and waits for each event among them."""

    def chunks():
        for part in parts:
            yield from [part] if isinstance(part, bytes) else part.wait(60) * []

    remaining = chunks()
    return SimpleNamespace(read=lambda size: next(remaining, b""))


def told(source, **options):
    return list(otio_shots.stream(source, **options))


def named(events, name):
    return [event for event in events if event["event"] == name]


def cuts(events):
    return [event["frame"] for event in named(events, "boundary")]


def ending(events):
    return events[-1]["event"], events[-1]["reason"], events[-1]["frame"], events[-1]["damaged"]


def until(events, name):
    """Take events up to the first of that name."""
    taken = []
    while not named(taken, name):
        taken.append(next(events))
    return taken


def detected(video, **options):
    return otio_shots.detect(video, every_frame=True, **options)


def detected_cuts(video):
    return [shot.start for shot in detected(video).shots[1:]]


def position(video, packet):
    """Return where in the file the video packet of that number begins."""
    with av.open(str(video)) as container:
        return [each.pos for each in container.demux(video=0)][packet]


def clips(timeline):
    """Return the media and the first and the end frame of each clip."""
    read = otio.adapters.read_from_string(timeline.read_text("utf-8"))
    return [
        (
            clip.media_reference.target_url,
            round(clip.source_range.start_time.value),
            round(clip.source_range.end_time_exclusive().value),
        )
        for clip in read.video_tracks()[0]
    ]


@contextmanager
def command(*arguments, **options):
    """Start `otio-shots stream` on binary pipes, and yield the process and its events."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": False, "bufsize": 0}
    with killed_after(start("stream", *arguments, **pipes | options)) as process:
        yield process, map(json.loads, process.stdout)
