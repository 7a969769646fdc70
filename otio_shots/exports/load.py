"""Opening a timeline or cut list that a user hands us."""

from importlib import import_module
from json import JSONDecodeError
from pathlib import Path

import opentimelineio as otio

from otio_shots.errors import InputError
from otio_shots.timeline.build import mark_sequences
from otio_shots.timeline.cutlist import CutList
from otio_shots.timeline.read import read_cut_list
from otio_shots.timeline.regroup import regroup

MAX_BYTES = 256 * 2**20
_READERS = {".otio": "otio_json", ".json": "shots_json", ".csv": "shots_csv"}


def _parsed(path: Path) -> otio.schema.Timeline | CutList:
    if path.suffix.lower() not in _READERS:
        raise ValueError(
            f"a timeline must be one of {' '.join(_READERS)}; "
            "from an editor, export OpenTimelineIO, and for a video, use detect"
        )
    if (size := path.stat().st_size) > MAX_BYTES:
        raise ValueError(f"it has {size / 2**20:,.0f} MiB, and the limit is {MAX_BYTES // 2**20} MiB")
    if not path.is_file() or not size:
        raise ValueError("it is empty" if path.is_file() else "it is not a file")
    reader = import_module(f"otio_shots.exports.readers.{_READERS[path.suffix.lower()]}")
    return reader.parse(path.read_bytes(), path.resolve().parent)


def load(path: Path) -> tuple[CutList, otio.schema.Timeline | None]:
    """Return the cut list of a `.otio`, `.json` or `.csv` file, and the timeline if the file holds one.

    Relative media paths are resolved against the file's folder. Any fault raises an `InputError`.
    """
    try:
        found = _parsed(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {(error.strerror or str(error)).lower()}") from None
    except JSONDecodeError as error:
        raise InputError(f"{path}: it is not valid JSON: {error}") from None
    except ValueError as error:
        raise InputError(f"{path}: {' '.join(str(error).split()):.400}") from None
    return (found, None) if isinstance(found, CutList) else (read_cut_list(found, str(path)), found)


def regrouped(
    cuts: CutList,
    timeline: otio.schema.Timeline | None,
    path: Path,
    *,
    threshold: float | None,
    count: int | None,
) -> CutList:
    """Regroup what `load` returned for `path`. The timeline gets its new markers in place."""
    try:
        cuts = regroup(cuts, threshold=threshold, count=count)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    if timeline is not None:
        mark_sequences(timeline, cuts)
    return cuts


def load_cut_list(path: Path) -> CutList:
    return load(path)[0]
