"""URLs: each protocol, connections that drop, and secrets."""

import os
import socket
import sys
import threading
import time
import traceback
from types import SimpleNamespace

import pytest

import otio_shots
from otio_shots.media.streams.url import public_name
from tests.stream.reading import (
    CUTS,
    FRAMES,
    TS_PACKET,
    command,
    cuts,
    detected_cuts,
    ending,
    named,
    position,
    told,
    until,
)
from tests.stream.senders import (
    FFMPEG,
    PASSWORD,
    TRANSPORT,
    USER,
    free_udp_port,
    http_folder,
    http_live,
    rtsp_server,
    self_signed,
    wait_for_udp,
)
from tests.videos import encode, ffmpeg, shots

COMPLETE = ("end", "ended", FRAMES, False)


@pytest.fixture
def playlist(film, tmp_path):
    """Return a function that lists so many of the six segments, and perhaps closes the list."""
    path = ffmpeg("-i", film, "-c", "copy", "-hls_time", 1, "-hls_list_size", 0, tmp_path / "live.m3u8")
    head, *segments = path.read_text().removesuffix("#EXT-X-ENDLIST\n").split("#EXTINF")

    def publish(count, closed=False):
        (tmp_path / "next").write_text(
            "#EXTINF".join([head, *segments[:count]]) + "#EXT-X-ENDLIST\n" * closed
        )
        (tmp_path / "next").replace(path)

    return publish


def test_files_over_http(transport, three_shots):
    with http_folder(transport.parent) as url:
        events = told(f"{url}/{transport.name}")
        assert (cuts(events), ending(events), named(events, "reconnecting")) == (CUTS, COMPLETE, [])
    with http_folder(three_shots.parent) as url:
        assert cuts(told(f"{url}/{three_shots.name}")) == [40, 80]


def test_https_trusts_the_certificates_that_python_does(transport, tmp_path, monkeypatch):
    identity = self_signed(tmp_path / "server.pem")
    with http_folder(transport.parent, identity=identity) as url:
        with pytest.raises(otio_shots.InputError, match="certificate is not trusted"):
            told(f"{url}/{transport.name}")
        monkeypatch.setenv("SSL_CERT_FILE", str(identity))
        assert cuts(told(f"{url}/{transport.name}")) == CUTS


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' FFmpeg finds their certificates")
def test_segments_over_https_say_which_certificates_they_lack(playlist, tmp_path, monkeypatch):
    identity = self_signed(tmp_path / "server.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(identity))
    monkeypatch.setattr("otio_shots.media.streams.url._WHEEL_CERTIFICATES", tmp_path / "absent.pem")
    with (
        http_folder(tmp_path, identity=identity) as url,
        pytest.raises(otio_shots.InputError, match=r"certificates linked at .*absent\.pem"),
    ):
        told(f"{url}/live.m3u8")


def test_other_schemes_and_recordings_to_a_url_are_refused(transport, run):
    requests = []
    with http_folder(transport.parent, requests.append) as url:
        with pytest.raises(otio_shots.InputError, match="the scheme must be one of"):
            told(url.replace("http", "gopher"))
        result = run("stream", transport, "--record", f"{url}/{PASSWORD}.ts")
    assert (result.exit_code, result.stdout, requests) == (2, "", [])
    assert PASSWORD not in result.stderr


def test_a_download_that_breaks_off_is_not_complete(transport, tmp_path):
    data = transport.read_bytes()
    with http_live((data[: position(transport, 100)],), 404, length=len(data)) as url:
        events = told(url)
    assert (cuts(events), events[-1]["reason"], events[-1]["damaged"]) == ([40, 80], "lost", True)


def test_a_file_with_no_length_is_read_once(transport):
    with http_live((transport.read_bytes(),)) as url:
        events = told(url)
    assert (cuts(events), ending(events)) == (CUTS, COMPLETE)


def test_a_complete_playlist(playlist, tmp_path):
    with http_folder(tmp_path) as url:
        events = told(f"{url}/live.m3u8")
    assert (cuts(events), ending(events)) == (CUTS, COMPLETE)


def test_a_live_playlist_ends_when_it_is_closed(playlist, tmp_path):
    playlist(3)
    with http_folder(tmp_path) as url:
        stream = otio_shots.stream(f"{url}/live.m3u8")
        events = until(stream, "boundary")
        playlist(6, closed=True)
        events += stream
    assert (cuts(events), ending(events), named(events, "reconnecting")) == (CUTS, COMPLETE, [])


def test_a_playlist_that_stalls_is_taken_up_where_it_stopped(playlist, tmp_path):
    playlist(3)
    with http_folder(tmp_path) as url, otio_shots.stream(f"{url}/live.m3u8") as stream:
        events = until(stream, "reconnecting")
        assert events[-1]["reason"] == "the playlist stopped growing"
        playlist(5)
        events += until(stream, "boundary")
    assert cuts(events) == [40, 80]


def test_a_playlist_cannot_name_local_files(transport, tmp_path):
    lines = ["#EXTM3U", "#EXT-X-TARGETDURATION:6", "#EXTINF:6,", transport.as_uri(), "#EXT-X-ENDLIST"]
    (tmp_path / "live.m3u8").write_text("\n".join(lines))
    with http_folder(tmp_path) as url, pytest.raises(otio_shots.InputError, match="cannot be opened"):
        told(f"{url}/live.m3u8")


def test_udp_that_falls_silent_is_lost(transport):
    port, data = free_udp_port(), transport.read_bytes()

    def send():
        wait_for_udp(os.getpid(), port)
        with socket.socket(type=socket.SOCK_DGRAM) as sender:
            for at in range(0, len(data), 7 * TS_PACKET):
                sender.sendto(data[at : at + 7 * TS_PACKET], ("127.0.0.1", port))
                time.sleep(0.002)

    threading.Thread(target=send, daemon=True).start()
    events = told(f"udp://127.0.0.1:{port}?localaddr=127.0.0.1", timeout=2, reconnect=0)
    assert (cuts(events), ending(events)) == (CUTS, ("end", "lost", FRAMES, True))
    assert named(events, "damage")[0]["reason"] == "the source was lost: nothing arrived in time"


@pytest.mark.parametrize("suffix", [".ts", ".mkv", ".mp4"])
def test_a_drop_reconnects_and_reports_the_gap(transport, tmp_path, suffix):
    """The source comes back from an encoder with other settings."""
    other = encode(tmp_path / "other.ts", shots(40, 40, size=(320, 180)), preset="ultrafast").read_bytes()
    recording = tmp_path / f"live{suffix}"
    with http_live((transport.read_bytes(),), 503, (other,), 503) as url:
        stream = otio_shots.stream(url, record=recording, output=tmp_path / "live.otio")
        events = until(stream, "gap") + until(stream, "reconnecting")
        stream.stop()
        events += stream
    assert cuts(events) == detected_cuts(recording) == [*CUTS, 150, 190]
    assert [event["attempt"] for event in named(events, "reconnecting")][:2] == [1, 2]
    (gap,) = named(events, "gap")
    assert (gap["frame"], gap["reason"]) == (150, "reconnected")
    assert gap["gap_seconds"] >= 0.5
    assert "the source was lost for" in (tmp_path / "live.otio").read_text()


def test_a_stalled_connection_is_made_again_and_nothing_repeats(transport, hold):
    data = transport.read_bytes()
    with http_live((data[: position(transport, 75)], hold), (data,)) as url:
        events = told(url, timeout=1)
    assert (cuts(events), events[-1]["frame"]) == (CUTS, FRAMES)
    assert named(events, "reconnecting")[0]["reason"] == "nothing arrived in time"


def test_attempts_back_off_and_give_up(transport):
    with http_live((transport.read_bytes(),), 503) as url:
        events = told(url, reconnect=2.5)
    # At 0.25, 0.5, 1 and 2 seconds; a loaded machine fits in fewer.
    assert 2 <= len(named(events, "reconnecting")) <= 4
    assert (cuts(events), ending(events)) == (CUTS, ("end", "lost", FRAMES, True))


def test_a_stop_does_not_wait_for_the_network(transport, tmp_path, hold):
    with http_live((transport.read_bytes(), hold)) as url:
        stream = otio_shots.stream(url, timeout=float("inf"), record=tmp_path / "live.mp4")
        while next(stream)["frame"] != 115:
            pass
        stream.stop()
        _, reason, end, _ = ending(list(stream))
    assert (reason, end) == ("stopped", otio_shots.detect(tmp_path / "live.mp4").media.frames)


def test_an_rtsp_server_that_restarts(film, tmp_path):
    sender = [*FFMPEG, "-re", "-stream_loop", -1, "-i", film, *TRANSPORT]
    files = ["-o", tmp_path / "live.otio", "--record", tmp_path / "live.mkv"]
    with rtsp_server(sender) as (url, stop), command(url, *files) as (process, lines):
        with pytest.raises(otio_shots.InputError, match="unauthorized"):
            told(url.replace(PASSWORD, "wrong"))
        events = until(lines, "boundary")
        stop()
        events += until(lines, "reconnecting")
        with rtsp_server(sender, port=url.split(":")[-1].split("/")[0]):
            events += until(lines, "gap")
            rejoined = events[-1]["frame"]
            while cuts(events)[-1] < rejoined + 40:
                events += until(lines, "boundary")
            process.terminate()
            events += lines
        errors = process.stderr.read().decode()
        assert process.wait() == 3
    assert {40, rejoined + 40} <= set(cuts(events))
    assert cuts(events) == detected_cuts(tmp_path / "live.mkv")
    assert "reconnecting" in errors
    assert PASSWORD not in errors + str(events) + (tmp_path / "live.otio").read_text()


def test_an_rtsp_server_whose_camera_stops(film):
    with rtsp_server([*FFMPEG, "-re", "-t", 3, "-i", film, *TRANSPORT]) as (url, _):
        events = told(url, timeout=3, reconnect=0)
    assert (cuts(events), events[-1]["reason"]) == ([40], "lost")
    assert named(events, "damage")[-1]["reason"] == "the source was lost: nothing arrived in time"


def test_sound_alone_is_a_stall(film, tmp_path, hold):
    sound = ["-f", "lavfi", "-i", "sine=d=12", "-map", "0:v", "-map", "1", "-c:v", "copy"]
    video = ffmpeg("-i", film, *sound, tmp_path / "long.ts")
    data, last = video.read_bytes(), position(video, FRAMES - 1) + 9999
    pause = SimpleNamespace(wait=lambda _: time.sleep(0.2))
    trickle = [part for at in range(last, len(data), 3000) for part in (data[at : at + 3000], pause)]
    with http_live((data[:last], *trickle, hold)) as url:
        events = told(url, timeout=1.5, reconnect=0)
    assert named(events, "damage")[-1]["reason"] == "the source was lost: the picture stopped"


def with_secrets(url):
    return url.replace("//", f"//{USER}:{PASSWORD}@") + f"/{PASSWORD}/live.ts?token={PASSWORD}#{PASSWORD}"


@pytest.mark.parametrize("record", [False, True])
def test_secrets_reach_no_event_log_or_file(transport, tmp_path, record):
    outputs = [
        part
        for suffix in ("otio", "edl", "xml", "csv", "html" if record else "json")
        for part in ("-o", f"live.{suffix}")
    ]
    with http_live((transport.read_bytes(),), 403) as url:
        arguments = [with_secrets(url), *outputs, "--reconnect", 1, *["--record", "live.mkv"] * record]
        with command(*arguments, cwd=tmp_path) as (process, _):
            output, errors = process.communicate()
    assert process.returncode == 3, errors
    assert url.encode() in output
    assert b"forbidden" in errors
    for text in (output, errors, *(path.read_bytes() for path in tmp_path.iterdir())):
        assert PASSWORD.encode() not in text
        assert USER.encode() + b":" not in text


@pytest.mark.parametrize("answer", [401, (b"<html>no video</html>",)])
def test_secrets_reach_no_traceback(answer):
    with http_live(answer) as url, pytest.raises(otio_shots.InputError, match=url) as caught:
        told(with_secrets(url))
    assert PASSWORD not in "".join(traceback.format_exception(caught.value))


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("RTSP://admin:p@ss@camera:554/1", "rtsp://camera:554"),
        ("rtsp://admin:pa/ss@camera/1", "rtsp://..."),
        ("rtsp://admin:12#34@camera/1", "rtsp://..."),
        ("rtsp://admin:secret", "rtsp://..."),
        ("rtmp://[::1]/live/key", "rtmp://[::1]"),
        ("https:/host?token=key", "https://host"),
    ],
)
def test_a_url_is_named_by_its_host_alone(url, name):
    assert public_name(url) == name
