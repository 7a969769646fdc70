"""The one way out: a timeline to files, each in the format that its suffix names."""

from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from itertools import count, takewhile
from pathlib import Path

import opentimelineio as otio

from otio_shots.errors import OtioShotsError, OutputError
from otio_shots.exports.cmx import is_part
from otio_shots.exports.formats import FORMATS, check_installed, format_of, part_path
from otio_shots.exports.options import ExportOptions
from otio_shots.exports.relink import relink_timeline, relinked, retime_timeline, retimed, warn_of_unmoved
from otio_shots.exports.text import Warn
from otio_shots.exports.writers import otio_json
from otio_shots.outputs import check_writable, is_our_unedited_output, write_files
from otio_shots.timeline.build import build_timeline
from otio_shots.timeline.cutlist import CutList, from_detection
from otio_shots.values import Detection

_DEFAULTS = ExportOptions()


@dataclass(frozen=True)
class Written:
    """The files, with each part of an EDL, and a line for each thing that a format could not hold."""

    paths: tuple[Path, ...]
    warnings: tuple[str, ...]


def _at_most(limit: int, warnings: list[str]) -> list[str]:
    distinct = list(dict.fromkeys(warnings))
    return distinct[:limit] + [f"and {len(distinct) - limit} more warnings"] * (len(distinct) > limit)


def _render(
    cuts: CutList,
    timeline: otio.schema.Timeline | None,
    name: str,
    path: Path,
    options: ExportOptions,
    warn: Warn,
) -> list[bytes]:
    """Return the parts of the file `path` in the format `name`. `timeline` is where `cuts` came from."""
    timed = retimed(cuts, options.timecode)
    if name not in ("html", "ffmeta", "vtt"):
        warn_of_unmoved(cuts, options, path, warn)
    if name == "otio":
        copy = build_timeline(timed) if timeline is None else timeline.clone()
        if timeline is not None and options.timecode:
            retime_timeline(copy, cuts, timed)
        if options != _DEFAULTS:
            relink_timeline(copy, options, path)
        return [otio_json.render(copy)]
    for note in cuts.notes:
        warn(note)
    writer = import_module(FORMATS[name], "otio_shots.exports.writers")
    if name == "html":
        # The page reads its pictures from the media, so it needs the paths that hold on this machine.
        return [writer.render(timed, path)]
    rendered: bytes | list[bytes] = writer.render(relinked(timed, options, path), warn)
    return rendered if isinstance(rendered, list) else [rendered]


def _earlier_parts(output: Path, first: int) -> list[Path]:
    """Return the last parts of an earlier, longer list, which would pass for the rest of this one."""
    numbers = takewhile(lambda number: is_part(part_path(output, number), number), count(first))
    return [part_path(output, number) for number in numbers]


def write(
    source: Detection | CutList,
    outputs: Path | Iterable[Path],
    options: ExportOptions = _DEFAULTS,
    *,
    timeline: otio.schema.Timeline | None = None,
    replace_any: bool = True,
    force: bool = False,
    edited: bool = False,
    as_format: str | None = None,
) -> Written:
    """Write all the outputs, or raise an `OtioShotsError` and write none.

    Parameters
    ----------
    source
        What to write.
    outputs
        One path or several; the suffix picks the format.
    timeline
        The timeline that the cut list was read from, which a `.otio` output keeps whole.
    replace_any
        Whether the user named the outputs. If not, they replace only our own unedited output.
    force
        Replace any file, also under the names that we choose for further parts.
    edited
        Whether the source holds a person's work, which a later analysis must not replace unasked.
    as_format
        The name of a format, in place of the suffix.
    """
    cuts = from_detection(source) if isinstance(source, Detection) else source
    files: dict[Path, bytes] = {}
    stale: list[Path] = []
    warnings: dict[str, None] = {}
    for output in [outputs] if isinstance(outputs, Path) else outputs:
        name, said = as_format or format_of(output), list[str]()
        check_installed(name, output)
        try:
            parts = _render(cuts, timeline, name, output, options, said.append)
        except OtioShotsError:
            raise
        except (ValueError, OSError) as error:
            raise OutputError(f"{output}: cannot be written: {error}") from None
        warnings |= dict.fromkeys(f"{output}: {warning}" for warning in _at_most(10, said))
        for number, part in enumerate(parts, 1):
            path, asked = part_path(output, number), force or (replace_any and number == 1)
            check_writable(path, replace_any=asked, source=Path(cuts.clips[0].media.path), edited=edited)
            if number > 1 and not force and path.exists() and not is_part(path, number):
                raise OutputError(f"{path}: is not a part of {output.name}; --force replaces it")
            files[path] = part
        if name.endswith("edl"):
            stale += _earlier_parts(output, len(parts) + 1)
    stale = [path for path in stale if path not in files and is_our_unedited_output(path, edited=edited)]
    write_files(files, edited=edited, remove=stale)
    return Written(tuple(files), tuple(warnings))
