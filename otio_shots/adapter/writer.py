"""Our writers as OTIO adapters. OTIO loads this file under each adapter name, which gives the format."""

import warnings
from pathlib import Path

import opentimelineio as otio

from otio_shots.errors import OptionError, OtioShotsError

_FORMAT = __name__.rpartition(".otio_shots_")[2].replace("_", ".")


def write_to_file(
    input_otio: otio.schema.Timeline,
    filepath: str,
    paths: str = "absolute",
    path_map: str | list[str] | tuple[str, ...] = (),
    timecode: str | None = None,
    clip_names: str = "shot",
    **unknown: object,
) -> None:
    """Write a timeline, with the options of `otio-shots export`. `path_map` is `FROM=TO` or a list."""
    from otio_shots.exports.options import ExportOptions, parse_path_map
    from otio_shots.exports.write import write
    from otio_shots.timeline.read import read_cut_list

    try:
        if unknown:
            raise OptionError(
                f"unknown option {min(unknown)!r}; the options are paths, path_map, timecode, clip_names"
            )
        maps = path_map if isinstance(path_map, list | tuple) else [path_map]
        pairs = tuple(parse_path_map(str(text)) for text in maps)
        options = ExportOptions(paths=paths, path_map=pairs, timecode=timecode, clip_names=clip_names)
        written = write(read_cut_list(input_otio), Path(filepath), options, edited=True, as_format=_FORMAT)
    except OtioShotsError as error:
        # OTIO's own tools print its errors as one line, and all others as a traceback.
        raise otio.exceptions.NotSupportedError(str(error)) from error
    continued = [f"{filepath}: continues in {part}" for part in written.paths[1:]]
    for warning in (*written.warnings, *continued):
        warnings.warn(warning, stacklevel=2)
