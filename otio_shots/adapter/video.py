"""Reads a video as a timeline. OTIO loads this file under a name of its own, so imports are absolute."""

import warnings
from typing import Any

import opentimelineio as otio

import otio_shots


def read_from_file(filepath: str, timecode: str | None = None, **options: Any) -> otio.schema.Timeline:
    """Detect the shots and sequences of a video.

    Takes the options of `otio_shots.detect`, and a `timecode` in place of the embedded one.
    """
    from otio_shots.exports.options import ExportOptions
    from otio_shots.exports.relink import retimed
    from otio_shots.timeline.build import build_timeline
    from otio_shots.timeline.cutlist import from_detection

    try:
        timecode = ExportOptions(timecode=timecode).timecode
        cuts = retimed(from_detection(otio_shots.detect(filepath, **options)), timecode)
    except (otio_shots.OtioShotsError, ValueError) as error:
        # OTIO's own tools print its errors as one line, and all others as a traceback.
        raise otio.exceptions.CouldNotReadFileError(str(error)) from error
    for damage in cuts.damage:
        warnings.warn(f"{filepath}: damaged from frame {damage.start}: {damage.reason}", stacklevel=2)
    return build_timeline(cuts)
