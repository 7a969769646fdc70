"""Recordings: the same packets, and a timeline that fits them frame for frame."""

import json
from itertools import pairwise

import av
import pytest

import otio_shots
from tests.stream.reading import CUTS, FRAMES, clips, command, cuts, detected_cuts, piped, position, told
from tests.videos import ffmpeg


def pictures(video):
    with av.open(str(video)) as container:
        return [hash(frame.to_ndarray().tobytes()) for frame in container.decode(video=0)]


def sound_lead(video):
    """Return the seconds by which the sound ends after the picture."""
    with av.open(str(video)) as container:
        times = [(each.stream.type, each.pts * each.time_base) for each in container.demux() if each.size]
    sound, picture = (max(time for kind, time in times if kind == wanted) for wanted in ("audio", "video"))
    return float(sound - picture)


@pytest.mark.parametrize("suffix", [".ts", ".mkv", ".mp4", ".mov", ".nut"])
@pytest.mark.parametrize("sent_as", [".ts", ".mkv"])
def test_a_recording_holds_the_same_pictures(film, tmp_path, sent_as, suffix):
    sent = ffmpeg("-i", film, "-c", "copy", tmp_path / f"sent{sent_as}")
    recording, output = tmp_path / f"live{suffix}", tmp_path / "live.otio"
    told(piped(sent.read_bytes()), record=recording, output=output)
    assert pictures(recording) == pictures(film)
    assert clips(output) == [(str(recording), *span) for span in pairwise([0, *CUTS, FRAMES])]
    assert detected_cuts(recording) == CUTS
    assert sound_lead(recording) == pytest.approx(sound_lead(sent), abs=0.025)


@pytest.mark.parametrize("suffix", [".ts", ".mp4"])
def test_a_stream_that_is_joined_between_keyframes(film, transport, tmp_path, suffix):
    recording = tmp_path / f"live{suffix}"
    events = told(piped(transport.read_bytes()[position(transport, 5) + 77 :]), record=recording)
    assert pictures(recording) == pictures(film)[25:]
    assert cuts(events) == detected_cuts(recording) == [cut - 25 for cut in CUTS]


@pytest.mark.parametrize("suffix", [".mkv", ".mp4"])
def test_a_recording_outlives_a_kill(film, transport, tmp_path, suffix):
    recording = tmp_path / f"live{suffix}"
    with command("-", "--record", recording) as (process, events):
        process.stdin.write(transport.read_bytes())
        while next(events)["frame"] != 115:
            pass
    assert pictures(recording)[:75] == pictures(film)[:75]


def test_raw_video(film, tmp_path):
    raw = ffmpeg("-i", film, tmp_path / "raw.y4m").read_bytes()
    told(piped(raw), record=tmp_path / "live.nut")
    assert pictures(tmp_path / "live.nut") == pictures(film)
    with pytest.raises(otio_shots.OutputError, match="cannot hold rawvideo"):
        told(piped(raw), record=tmp_path / "live.ts")


def test_the_timeline_has_the_timecode_of_the_recording(film, tmp_path):
    camera = ffmpeg("-i", film, "-c", "copy", "-timecode", "10:00:00:00", tmp_path / "camera.mov")
    for suffix in (".mov", ".mp4", ".mkv", ".nut", ".ts"):
        recording = tmp_path / f"live{suffix}"
        told(camera, record=recording, output=tmp_path / "live.otio")
        assert clips(tmp_path / "live.otio")[0][1] == otio_shots.detect(recording).media.start_timecode


def test_no_recording_is_replaced_unasked(transport, tmp_path, run):
    (tmp_path / "live.ts").write_text("yesterday")
    result = run("stream", transport, "--record", tmp_path / "live.ts")
    assert (result.exit_code, (tmp_path / "live.ts").read_text()) == (1, "yesterday")
    assert "--force" in result.stderr
    assert run("stream", transport, "--record", tmp_path / "live.ts", "--force").exit_code == 0
    result = run("stream", tmp_path / "live.ts", "--record", tmp_path / "live.ts", "--force")
    assert "is the source" in result.stderr
    assert detected_cuts(tmp_path / "live.ts") == CUTS


@pytest.mark.parametrize("suffix", [".ts", ".mkv", ".nut"])
def test_in_the_middle_of_a_pipe(film, tmp_path, suffix):
    data = ffmpeg("-i", film, "-c", "copy", tmp_path / f"sent{suffix}").read_bytes()
    with command("-", "--record", "-", "--events", tmp_path / "events.jsonl") as (process, _):
        assert process.communicate(data) == (data, b"")
    assert cuts(list(map(json.loads, (tmp_path / "events.jsonl").read_text().splitlines()))) == CUTS


def test_a_file_is_passed_on_as_a_transport_stream(film, tmp_path):
    with command(film, "--record", "-", "--events", tmp_path / "events.jsonl") as (process, _):
        (tmp_path / "passed.ts").write_bytes(process.communicate()[0])
    assert pictures(tmp_path / "passed.ts") == pictures(film)


@pytest.mark.parametrize("from_pipe", [True, False])
def test_the_next_program_may_leave(transport, tmp_path, from_pipe):
    arguments = ["--record", "-", "--events", tmp_path / "events.jsonl"]
    with command("-" if from_pipe else transport, *arguments) as (process, _):
        process.stdout.close()
        process.stdin.write(transport.read_bytes()[:9999])
        assert (process.wait(), process.stderr.read()) == (0, b"")


def test_a_full_disk_ends_the_stream_with_its_timeline(transport, tmp_path):
    class Disk:
        room = position(transport, 75)

        def write(self, data):
            self.room -= len(data)
            if self.room < 0:
                raise OSError(28, "No space left on device")
            return len(data)

        def flush(self):
            pass

    events = []
    with pytest.raises(otio_shots.OutputError, match="no space left"):
        for event in otio_shots.stream(transport, record=Disk(), output=tmp_path / "live.otio"):
            events.append(event)
    assert (cuts(events), events[-1]["reason"], len(clips(tmp_path / "live.otio"))) == ([40], "failed", 2)
