"""Reading our files back with code that is not ours: stock adapters, FFmpeg, melt and plain XML."""

import os
import subprocess
from fractions import Fraction
from typing import NamedTuple
from xml.etree import ElementTree

import av
import opentimelineio as otio


class Event(NamedTuple):
    """In frames. `source` counts from midnight, as timecode does, and `record` from the timeline's start."""

    source: int
    length: int
    record: int


def events_on(track):
    events, position = [], 0
    for item in track:
        start, length = (round(time.value) for time in (item.source_range.start_time, item.duration()))
        if isinstance(item, otio.schema.Clip):
            events.append(Event(start, length, position))
        position += length
    return events


def stock(path, rate=None):
    """Return the timeline that OTIO's own adapter for the suffix reads."""
    options = {"rate": float(rate)} if path.suffix == ".edl" else {}
    found = otio.adapters.read_from_file(str(path), **options)
    return found if isinstance(found, otio.schema.Timeline) else found[0]


def fcpxml_frames(time, rate):
    frames = Fraction(time.removesuffix("s")) * rate
    assert frames.denominator == 1, f"{time} is off the frame grid"
    return int(frames)


def fcpxml_events(path, rate):
    """Also checks every time in the file, and the file against Apple's DTD if FCPXML_DTD names it."""
    if dtd := os.environ.get("FCPXML_DTD"):
        subprocess.run(
            ["xmllint", "--noout", "--nonet", "--dtdvalid", dtd, "-"], input=path.read_bytes(), check=True
        )
    root = ElementTree.parse(path)
    for element in root.iter():
        for name in {"start", "offset", "duration", "tcStart", "frameDuration"} & set(element.attrib):
            fcpxml_frames(element.get(name), rate)
    origin = fcpxml_frames(root.find(".//sequence").get("tcStart"), rate)
    times = (
        [fcpxml_frames(clip.get(name), rate) for name in ("start", "duration", "offset")]
        for clip in root.iter("asset-clip")
    )
    return [Event(source, length, offset - origin) for source, length, offset in times]


def events_in(path, rate):
    if path.suffix == ".fcpxml":
        return fcpxml_events(path, rate)
    return events_on(stock(path, rate).video_tracks()[0])


def chapters_in(path):
    """Return the start and end in seconds, and the title, of each chapter as FFmpeg reads it."""
    with av.open(str(path)) as container:
        if path.suffix == ".vtt":
            cues = (cue for cue in container.demux() if cue.size)
            return [
                (Fraction(c.pts, 1000), Fraction(c.pts + c.duration, 1000), bytes(c).decode()) for c in cues
            ]
        found = []
        for chapter in container.chapters():
            tick = Fraction(chapter["time_base"].numerator, chapter["time_base"].denominator)
            found.append((chapter["start"] * tick, chapter["end"] * tick, chapter["metadata"]["title"]))
        return found


def melt(project, output, *, display=False):
    """Render a project, from another folder. Only MLT's Qt module needs a display."""
    consumer = [f"avformat:{output}", "vcodec=mjpeg", "qscale=3", "acodec=pcm_s16le", "real_time=-1"]
    command = ["xvfb-run", "-a"] * display + ["melt", "-quiet", f"xml:{project}", "-consumer", *consumer]
    subprocess.run(command, check=True, stdin=subprocess.DEVNULL, capture_output=True, cwd=output.anchor)
    return output
