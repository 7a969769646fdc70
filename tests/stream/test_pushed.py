"""Frames that the caller decodes."""

import av
import numpy as np
import pytest

from otio_shots import FrameStream, InputError, OptionError, to_timeline
from tests.stream.reading import CUTS, cuts, named, told
from tests.videos import shots


def pushed(stream, frames):
    return [event for frame in frames for event in stream.push(frame)] + stream.finish()


def test_pyav_frames_give_the_events_of_the_file(transport):
    with av.open(str(transport)) as container:
        stream = FrameStream(container.streams.video[0].guessed_rate)
        events = pushed(stream, container.decode(video=0))
    expected = told(transport)
    assert events == [expected[0] | {"source": "pushed frames"}, *expected[1:]]
    assert len(to_timeline(stream.detection()).video_tracks()[0]) == 4


def test_arrays_in_each_layout():
    frames = shots(40, 40, 35, 35)
    events = pushed(FrameStream(25), frames)
    assert cuts(events) == CUTS
    flipped = pushed(FrameStream(25, bgr=True), (frame[..., ::-1] for frame in frames))
    assert flipped == [pytest.approx(event, abs=0.002) for event in events]
    assert cuts(pushed(FrameStream(25), (np.dstack([frame, frame[..., 0]]) for frame in frames))) == CUTS
    assert cuts(pushed(FrameStream(25), (frame[1:, 1:, 1] for frame in frames))) == CUTS


def test_a_caller_may_reuse_its_buffer():
    frames = shots(40, 40)
    buffer = frames[0].copy()
    assert cuts(pushed(FrameStream(25), (np.add(frame, 0, out=buffer) for frame in frames))) == [40]


def test_seconds_place_the_frames():
    stream, frames = FrameStream(29.97), shots(40, 40, 40)
    # Ten frames are missing in the first shot, and the clock is set back in the second.
    times = [(number + 10 * (number >= 20) - 900 * (number >= 60)) * 1001 / 30000 for number in range(120)]
    events = [event for frame, time in zip(frames, times, strict=True) for event in stream.push(frame, time)]
    assert (events[0]["rate"], cuts(events)) == ("30000/1001", [50, 90])
    assert [(gap["frame"], gap["reason"]) for gap in named(events, "gap")] == [(70, "timestamps")]
    assert [shot.end for shot in stream.detection().shots] == [50, 90, 130]


def test_misuse():
    with pytest.raises(OptionError, match="rate cannot be 0"):
        FrameStream(0)
    stream, frame = FrameStream(25), shots(1)[0]
    with pytest.raises(InputError, match="no frame"):
        stream.finish()
    for bad, message in (
        ([1], "not list"),
        (frame / 255, "not float64"),
        (frame.T, r"shape \(3, 256, 144\)"),
    ):
        with pytest.raises(InputError, match=message):
            stream.push(bad)
    with pytest.raises(InputError, match="seconds cannot be nan"):
        stream.push(frame, float("nan"))
    assert pushed(stream, [frame])[-1]["shots"] == 1
    with pytest.raises(InputError, match="already finished"):
        stream.push(frame)
