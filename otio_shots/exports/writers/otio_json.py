"""OpenTimelineIO's own `.otio`, the one format that keeps all of an edited timeline."""

import opentimelineio as otio

from otio_shots.outputs import BLANK_SEAL
from otio_shots.timeline.stored import FORMAT_VERSION, KEY

# Editors embed older versions of the library, which refuse newer schemas.
_SCHEMAS = {"Clip": 2, "Marker": 2}


def render(timeline: otio.schema.Timeline) -> bytes:
    """Add the seal to the timeline, and return it without indentation, which would triple its size."""
    timeline.metadata.setdefault(KEY, {"version": FORMAT_VERSION})["seal"] = BLANK_SEAL
    current = otio.core.type_version_map()
    older = {name: version for name, version in _SCHEMAS.items() if current[name] > version}
    text: str = otio.core.serialize_json_to_string(timeline, older, indent=-1)
    return f"{text}\n".encode()
