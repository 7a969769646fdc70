"""OpenTimelineIO's own `.otio`."""

from functools import cache, partial
from pathlib import Path

import opentimelineio as otio

from otio_shots.exports.readers.json_text import checked_text
from otio_shots.timeline.locations import absolute
from otio_shots.timeline.references import path_of, point_at


def parse(data: bytes, folder: Path) -> otio.schema.Timeline:
    text = checked_text(data)
    try:
        found = otio.core.deserialize_json_from_string(text)
    except (otio.exceptions.OTIOError, ValueError, KeyError, TypeError, IndexError, RuntimeError) as error:
        raise ValueError(f"OpenTimelineIO cannot read it: {error}") from None
    if isinstance(found, otio.schema.SerializableCollection):
        timelines = [item for item in found if isinstance(item, otio.schema.Timeline)]
        if len(timelines) != 1:
            raise ValueError(f"it holds {len(timelines)} timelines, and not one")
        found = timelines[0]
    if not isinstance(found, otio.schema.Timeline) or found.tracks is None:
        raise ValueError("it holds no timeline")
    resolve = cache(partial(absolute, folder=folder))
    for clip in found.find_clips():
        if (path := path_of(clip.media_reference)) != resolve(path):
            point_at(clip.media_reference, resolve(path))
    return found
