"""Reads a video as a timeline. OTIO loads this file under a name of its own, so imports are absolute."""

import warnings

import opentimelineio as otio

import otio_shots


def read_from_file(filepath: str, **options: object) -> otio.schema.Timeline:
    """Detect the shots and sequences of a video. Takes the options of `otio_shots.detect`."""
    try:
        detection = otio_shots.detect(filepath, progress=None, **options)
    except otio_shots.OtioShotsError as error:
        # OTIO's own tools print its errors as one line, and all others as a traceback.
        raise otio.exceptions.CouldNotReadFileError(str(error)) from error
    for damage in detection.damage:
        warnings.warn(f"{filepath}: damaged from frame {damage.start}: {damage.reason}", stacklevel=2)
    return otio_shots.to_timeline(detection)
