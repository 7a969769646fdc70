"""Between a media file and OTIO's reference to it."""

from fractions import Fraction

import opentimelineio as otio

from otio_shots.timeline.locations import as_text, file_name, from_url, to_url
from otio_shots.values import Media


def time_range(start: int, end: int, rate: Fraction | float) -> otio.opentime.TimeRange:
    return otio.opentime.TimeRange(
        otio.opentime.RationalTime(start, float(rate)), otio.opentime.RationalTime(end - start, float(rate))
    )


def holdable(location: str) -> str:
    """Return a path as it is, or as a URL if it has bytes that are not Unicode, which OTIO cannot hold."""
    return location if as_text(location) == location else to_url(location)


def reference_to(media: Media) -> otio.core.MediaReference:
    available = time_range(media.start_timecode, media.start_timecode + media.frames, media.rate)
    reference = otio.schema.ExternalReference(holdable(media.path), available)
    reference.name = file_name(media.path)
    return reference


def path_of(reference: otio.core.MediaReference | None) -> str:
    """Return the path that a reference names, or "" for a title, a generator or missing media."""
    return from_url(reference.target_url) if isinstance(reference, otio.schema.ExternalReference) else ""


def point_at(reference: otio.core.MediaReference, location: str) -> None:
    reference.target_url = holdable(location)
