"""Bad input, limits and failed writes: one line that names the file and the cause, and nothing lost."""

import errno
import json
import os
import stat
import subprocess
import sys
from functools import partial

import pytest

from otio_shots.exports.formats import FORMATS
from otio_shots.exports.load import MAX_BYTES
from otio_shots.exports.readers.json_text import MAX_VALUES
from otio_shots.outputs import is_our_unedited_output
from otio_shots.timeline.stored import MAX_CLIPS
from tests.commands import COMMAND, environment, files_in, start
from tests.exports.cuts import NTSC_30, detection, saved
from tests.exports.damage import originals, try_damaged

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs resource limits and permission bits")


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def refusal(run, tmp_path):
    def export(timeline, *options):
        before = files_in(tmp_path)
        result = run("export", timeline, "-o", "out.xml", *options)
        assert (result.exit_code, result.stderr.count("\n"), files_in(tmp_path)) == (1, 1, before)
        return result.stderr

    return export


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.otio", None, "cannot be read: no such file"),
        ("a.otio", b"", "it is empty"),
        ("a.mov", b"x", "for a video, use detect"),
        ("a.otio", b'{"a": [', "OpenTimelineIO cannot read it"),
        ("a.otio", b'{"a": 1}', "it holds no timeline"),
        ("a.otio", b'{"a": "\xe9"}', "byte 7 is not valid utf-8"),
        ("a.json", b"[1]", "not a cut list of ours"),
        ("a.csv", b"name,age\nx,1\n", "no header has Start Frame"),
        ("a.csv", b"Start Frame,End Frame\n0,10\n", "it has no Source column"),
        ("a.otio", b"[" * 10**6, "nests more than 200 levels"),
        ("a.json", b'{"a":' * 201 + b"1" + b"}" * 201, "nests more than 200 levels"),
        ("a.json", b'["' + b'[\\"' * 300 + b'"]', "not a cut list of ours"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input(refusal, tmp_path, name, data, cause):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    message = refusal(name)
    assert message.startswith(f"otio-shots: {name}: ") and cause in message


@pytest.mark.parametrize("suffix", ["otio", "json", "csv"])
def test_a_newer_format_version_is_refused_by_name(refusal, tmp_path, suffix):
    path = saved(tmp_path / f"a.{suffix}")
    text = path.read_text().replace('"version": 1', '"version": 2').replace('":1,', '":2,')
    path.write_text(text.replace('"version":1', '"version":2'))
    assert "it has format version 2, and this otio-shots reads up to version 1" in refusal(path)


def _huge(path):
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)


def _changed(path, **fields):
    path.write_text(json.dumps(json.loads(saved(path).read_text()) | fields))


@linux_only
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (_huge, "the limit is 256 MiB"),
        (
            lambda path: path.write_bytes(b"[" + b"[]," * (MAX_VALUES // 2) + b"0]"),
            "more than 20,000,000 values",
        ),
        (partial(_changed, shots=[{"start": 0, "end": 1}] * (MAX_CLIPS + 1)), "from 1 to 100,000"),
        (partial(_changed, shots=[{"start": 0, "end": 1, "gap": 10**15}]), "from 0 to 10,000,000,000"),
    ],
    ids=["bytes", "values", "clips", "length"],
)
def test_past_a_limit_it_refuses_under_a_cap_on_memory_and_time(tmp_path, make, cause):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (250 * 2**20,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

    make(tmp_path / "a.json")
    with start("export", "a.json", "-o", "out.edl", preexec_fn=cap) as process:
        assert cause in process.stderr.read()
    assert process.returncode == 1


def test_damaged_files_are_written_or_refused(tmp_path):
    files = originals(tmp_path)
    assert {try_damaged(files, seed, tmp_path) for seed in range(80)} == {"written", "refused"}


@pytest.mark.parametrize(
    "options",
    [
        (),
        ("-o", "a.txt"),
        ("-o", "a.edl", "--timecode", "1:00"),
        ("-o", "a.edl", "--path-map", "/a=b"),
        ("-o", "a.edl", "--path-map", "/a=/b", "--paths", "relative"),
        ("-o", "a.edl", "--sequences", "0"),
        ("-o", "a.edl", "--sequences", "2", "--sequence-threshold", "1"),
    ],
)
def test_wrong_usage_exits_2(run, tmp_path, options):
    assert run("export", saved(tmp_path / "a.otio"), *options).exit_code == 2


def test_a_timecode_that_the_rate_lacks(refusal, tmp_path):
    assert "does not exist at 29.97" in refusal(
        saved(tmp_path / "a.otio", rate=NTSC_30), "--timecode=00:01:00;00"
    )


def test_regrouping_a_list_without_distances(refusal, tmp_path):
    _changed(tmp_path / "a.json", sequence_threshold=None)
    assert "a.json: it holds no breaking distances" in refusal("a.json", "--sequences=2")


def test_one_output_that_cannot_be_written_stops_them_all(refusal, tmp_path):
    day_long = saved(tmp_path / "a.otio", detection((0, 25 * 86400), ()))
    assert "out.edl: cannot be written: an EDL cannot be 24 hours" in refusal(day_long, "-o", "out.edl")


@pytest.fixture
def earlier(tmp_path):
    """Two outputs of an earlier export, and a check that they, and nothing else, are still there."""
    saved(tmp_path / "a.json", path="/media/newer.mov")
    (tmp_path / "out").mkdir()
    files = {
        path: saved(path).read_bytes() for path in (tmp_path / "out" / "a.vtt", tmp_path / "out" / "a.xml")
    }
    yield ["export", "a.json", "--sequences=3", *(f"-o{path}" for path in files)]
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == files


@pytest.mark.parametrize("at", [1, 2])
@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")])
def test_ctrl_c_or_a_disk_that_turns_out_full_changes_no_output(run, earlier, monkeypatch, at, fault):
    calls = []

    def fsync(descriptor):
        calls.append(descriptor)
        if len(calls) == at:
            raise fault

    monkeypatch.setattr(os, "fsync", fsync)
    result = run(*earlier)
    assert result.exit_code == 1
    assert ("no space left" if isinstance(fault, OSError) else "Aborted") in result.stderr


@linux_only
@pytest.mark.parametrize(("more", "name"), [((), "a.xml"), (("-o", "out/a.aaf"), "a.aaf")])
def test_running_out_of_room_in_mid_write_changes_no_output(earlier, more, name):
    import resource

    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (2000, 2000))
    with start(*earlier, *more, preexec_fn=limit) as process:
        (line,) = process.stderr.read().splitlines()
    assert process.returncode == 1 and f"{name}: cannot be written" in line


@linux_only
@pytest.mark.parametrize("locked", ["out", "out/a.xml"])
def test_a_read_only_folder_or_file_changes_no_output(earlier, tmp_path, locked):
    (tmp_path / locked).chmod(0o555)
    # Root would write there all the same.
    as_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] * (os.geteuid() == 0)
    result = subprocess.run([*as_user, *COMMAND, *earlier], env=environment(), capture_output=True, text=True)
    assert result.returncode == 1 and "cannot be written" in result.stderr


@linux_only
def test_a_replaced_file_keeps_its_permissions_and_its_link(tmp_path):
    saved(tmp_path / "a.edl").chmod(0o640)
    (tmp_path / "link.edl").symlink_to("a.edl")
    saved(tmp_path / "link.edl", path="/media/newer.mov")
    assert stat.S_IMODE((tmp_path / "a.edl").stat().st_mode) == 0o640
    assert "newer.mov" in (tmp_path / "a.edl").read_text()


@linux_only
def test_a_pipe_is_neither_read_nor_replaced(refusal, tmp_path):
    os.mkfifo("pipe.json")
    assert "it is not a file" in refusal("pipe.json")
    assert "not a regular file" in refusal(saved(tmp_path / "a.otio"), "-o", "pipe.json")


@pytest.mark.parametrize("suffix", sorted(set(FORMATS) - {"html"}))
def test_a_seal_tells_our_output_from_one_that_holds_a_persons_work(run, tmp_path, suffix):
    """`detect` replaces only the first kind without --force."""
    source, output = saved(tmp_path / "a.json"), tmp_path / f"out.{suffix}"
    run("export", source, "-o", output)
    assert is_our_unedited_output(output)
    output.write_bytes(output.read_bytes() + b"\n")
    assert not is_our_unedited_output(output)
    source.write_text(source.read_text().replace("Shot 001", "Opening"))
    run("export", source, "-o", output)
    assert not is_our_unedited_output(output)
