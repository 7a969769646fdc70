"""A name is only a name, and a file never makes us open another."""

import os
import socket
import sys
from pathlib import Path

import pytest

import otio_shots
from otio_shots.exports.load import load_cut_list
from tests.commands import put
from tests.media.kinds import CUTS, FRAMES, cuts_of, in_place, read, save

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems forbid some of these names")

NAMES = [
    *("file:other.mp4", "pipe:0", "concat:other.mp4|other.mp4", "subfile,,start,0,end,9,,:other.mp4"),
    *("data:,x", "C:\\clip.mp4", "take%03d.mp4", "*.mp4", "-i", "~", "no suffix", "wrong.txt"),
    *(" a b ", "a\nb.mp4", "a?b#c%20.mp4", "é́ 日本 \U0001f3ac.MP4", os.fsdecode(b"caf\xe9.mp4"), "x" * 255),
]


@pytest.mark.parametrize("name", NAMES, ids=lambda name: ascii(name[:30]))
def test_any_name_is_that_file_and_comes_back_from_the_timeline(run, film, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    Path("other.mp4").write_text("This one must not be read.")
    put(film, tmp_path / name)
    result = run("detect", name)
    assert (result.exit_code, result.stderr.count("\n")) == (0, 1)
    (timeline,) = tmp_path.glob("*.otio")
    clips = load_cut_list(timeline).clips
    assert [(clip.media.path, clip.shot.start) for clip in clips[1:]] == [
        (str(tmp_path / name), cut) for cut in CUTS
    ]


def test_a_file_named_like_a_pattern_does_not_stand_for_the_images_that_match(film, tmp_path):
    save(film, tmp_path / "take%d.png", "-frames:v 3")
    (tmp_path / "take%d.png").write_text("not a picture")
    with pytest.raises(otio_shots.InputError, match="not a video"):
        otio_shots.detect(tmp_path / "take%d.png", rate=25)


def test_a_link_is_named_as_it_was_given(film, tmp_path):
    (tmp_path / "link.mp4").symlink_to(film)
    detection = otio_shots.detect(tmp_path / "link.mp4")
    assert (detection.media.path, cuts_of(detection)) == (str(tmp_path / "link.mp4"), CUTS)


@pytest.fixture
def listener():
    """A port of our own, to which nothing may connect."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


_MANIFEST = """<?xml version="1.0"?><MPD xmlns="urn:mpeg:dash:schema:mpd:2011" type="static"
profiles="urn:mpeg:dash:profile:isoff-on-demand:2011"><Period><AdaptationSet mimeType="video/mp4">
<Representation id="1"><BaseURL>{}</BaseURL></Representation></AdaptationSet></Period></MPD>"""
_HLS = "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{}\n#EXT-X-ENDLIST\n"
PLAYLISTS = {
    "hls": _HLS,
    "hls behind a tag": "ID3\4\0\0\0\0\0\0" + _HLS,
    "concat": "ffconcat version 1.0\nfile {}\n",
    "concat behind a tag": "ID3\4\0\0\0\0\0\0ffconcat version 1.0\nfile {}\n",
    "dash": _MANIFEST,
}


@pytest.mark.parametrize("suffix", ["mp4", "m3u8"])
@pytest.mark.parametrize("target", ["listed.ts", "http://127.0.0.1:{}/listed.ts"])
@pytest.mark.parametrize("kind", PLAYLISTS)
def test_a_playlist_is_refused_and_what_it_lists_stays_shut(saved, listener, tmp_path, kind, target, suffix):
    put(saved("h264.ts"), tmp_path / "listed.ts")
    (tmp_path / f"a.{suffix}").write_text(PLAYLISTS[kind].format(target.format(listener)))
    with pytest.raises(otio_shots.InputError, match="not a video"):
        otio_shots.detect(tmp_path / f"a.{suffix}")


def test_a_reference_movie_does_not_open_the_file_that_it_names(film, tmp_path):
    video = save(film, tmp_path / "a.mov", "-an -c copy")
    assert read(put(video, tmp_path / "b.mov")).shown == in_place(range(FRAMES))
    # An alias record: the header, the levels up and down, and the path.
    alias = bytes(130) + (1).to_bytes(2) * 2 + bytes(16) + b"\0\2\0\6/b.mov\xff\xff\0\0"
    entry = (12 + len(alias)).to_bytes(4) + b"alis" + bytes(4) + alias
    data = bytearray(video.read_bytes())
    place = data.rindex(b"dref") + 12
    for box in (b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref"):
        start = data.rindex(box) - 4
        data[start : start + 4] = (int.from_bytes(data[start : start + 4]) + len(entry) - 12).to_bytes(4)
    video.write_bytes(data[:place] + entry + data[place + 12 :])
    with pytest.raises(otio_shots.InputError, match=r"a\.mov: no frame"):
        otio_shots.detect(video)


@pytest.mark.parametrize(
    "make", [os.mkfifo, lambda path: path.symlink_to(os.devnull)], ids=["pipe", "device"]
)
def test_what_is_no_regular_file_is_refused_without_waiting(tmp_path, make):
    make(tmp_path / "a.mp4")
    with pytest.raises(otio_shots.InputError, match="not a regular file"):
        otio_shots.detect(tmp_path / "a.mp4")


def test_a_name_that_no_file_can_have():
    with pytest.raises(otio_shots.InputError):
        otio_shots.detect("a\0b.mp4")
