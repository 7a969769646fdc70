"""Seeded damage to the files that `export` reads: to their bytes, their values and their cells."""

import copy
import csv
import io
import json
import shutil
from random import Random
from xml.etree import ElementTree

from click.testing import CliRunner

from otio_shots.cli import main
from otio_shots.exports.load import load_cut_list
from otio_shots.values import Damage, Numbering
from tests.exports.cuts import MONO, NTSC_30, STEREO, detection, saved

VALUES = [
    *(
        None,
        True,
        0,
        1,
        -1,
        7,
        2**31,
        2**63,
        10**9,
        10**400,
        0.5,
        -0.0,
        -3.0,
        29.97,
        1e9,
        1e-300,
        1e308,
        float("nan"),
        float("inf"),
    ),
    *(
        "",
        "x",
        "0",
        "1/0",
        "30000/1001",
        "=1",
        "\0",
        "\ud800",
        "\udce9",
        "a\nb",
        "file://",
        "Audio",
        "Stack.1",
    ),
    *("Gap.1", "Track.1", "Clip.1", "Clip.9", "Other.1", "00:00:01:00", "1e9", "9" * 5000),
    *(
        [],
        {},
        [None],
        [[]],
        {"OTIO_SCHEMA": "Clip.2"},
        {"OTIO_SCHEMA": "RationalTime.1", "rate": 0, "value": 1},
    ),
]
OUTPUTS = ("otio", "json", "csv", "edl", "markers.edl", "xml", "fcpxml", "mlt", "ffmeta", "vtt")


def originals(folder):
    facts = {"edges": (0, 30, 75, 100), "distances": (1, 9), "damage": [Damage(80, 85, "corrupt frames")]}
    sources = [
        detection(
            rate=NTSC_30, drop_frame=True, start_timecode=107892, audio=(STEREO, MONO), reel="A1", **facts
        ),
        detection(path="/plates/p.0001.png", images=Numbering("p.", ".png", 1, 4), audio=(), **facts),
    ]
    suffixes = ("otio", "json", "csv")
    return [
        (suffix, saved(folder / f"a.{suffix}", one).read_bytes()) for one in sources for suffix in suffixes
    ]


def _bytes(data, random):
    start, length = random.randrange(len(data)), random.choice((1, 1, 4, 40, 400))
    part = data[start : start + length]
    put = random.choice((b"", part * 2, random.randbytes(len(part)), bytes(len(part)), b"9" * len(part)))
    return data[:start] if random.random() < 0.1 else data[:start] + put + data[start + length :]


def _slots(value):
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    return [slot for key in keys for slot in ((value, key), *_slots(value[key]))]


def _values(text, random):
    document = json.loads(text)
    for _ in range(random.choice((1, 1, 2))):
        if slots := _slots(document):
            (owner, key), (other, its_key) = random.choice(slots), random.choice(slots)
            if (draw := random.random()) < 0.1:
                del owner[key]
            elif draw < 0.4:
                owner[key] = copy.deepcopy(other[its_key] if draw < 0.25 else random.choice(VALUES))
            else:
                # A value of the right type gets past the parser, to our own arithmetic.
                alike = [value for value in VALUES if type(value) is type(owner[key])]
                owner[key] = copy.deepcopy(random.choice(alike))
    return json.dumps(document)


def _cells(text, random):
    rows = list(csv.reader(io.StringIO(text)))
    row = random.choice(rows)
    packed = [index for index, cell in enumerate(row) if cell.startswith("{")]
    if packed and random.random() < 0.5:
        index = random.choice(packed)
        row[index] = _values(row[index], random)
    else:
        index = random.randrange(len(row))
        row[index : index + 1] = [str(random.choice(VALUES))] * random.choice((0, 1, 1, 1, 1, 2))
    damaged = io.StringIO()
    csv.writer(damaged).writerows(rows)
    return damaged.getvalue()


def try_damaged(files, seed, folder):
    """Return "written" or "refused". Any other end raises."""
    random = Random(seed)
    suffix, data = random.choice(files)
    if random.random() < 0.2:
        data = _bytes(data, random)
    else:
        data = (_cells if suffix == "csv" else _values)(data.decode(), random).encode(errors="surrogatepass")
    damaged, out = folder / f"damaged.{suffix}", folder / "out"
    damaged.write_bytes(data)
    shutil.rmtree(out, ignore_errors=True)
    # AAF takes longer than all the others together.
    outputs = [f"-o{out}/a.{name}" for name in OUTPUTS + ("aaf",) * (seed % 5 == 0)]
    option = random.choice(
        ("-q", "--sequences=2", "--paths=relative", "--paths=url", "--timecode=01:00:00:00")
    )
    result = CliRunner().invoke(main, ["export", str(damaged), option, *outputs], catch_exceptions=False)
    if result.exit_code:
        assert (result.exit_code, result.stderr.count("\n"), out.exists()) == (1, 1, False), result.stderr
        assert result.stderr.startswith(f"otio-shots: {folder}"), result.stderr
        return "refused"
    assert len({len(load_cut_list(out / f"a.{name}").clips) for name in ("otio", "json", "csv")}) == 1
    for name in ("xml", "fcpxml", "mlt"):
        ElementTree.parse(out / f"a.{name}")
    return "written"
