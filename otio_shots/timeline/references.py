"""Between a media file or an image sequence and OTIO's reference to it."""

from fractions import Fraction
from urllib.parse import quote, unquote

import opentimelineio as otio

from otio_shots.timeline.appearance import media_name
from otio_shots.timeline.locations import as_text, beside, from_url, is_file_url, to_url
from otio_shots.timeline.stored import checked_numbering
from otio_shots.values import Media, Numbering


def time_range(start: int, end: int, rate: Fraction | float) -> otio.opentime.TimeRange:
    return otio.opentime.TimeRange(
        otio.opentime.RationalTime(start, float(rate)), otio.opentime.RationalTime(end - start, float(rate))
    )


def holdable(location: str) -> str:
    """Return a path as it is, or as a URL if it has bytes that are not Unicode, which OTIO cannot hold."""
    return location if as_text(location) == location else to_url(location)


def _name_images(reference: otio.schema.ImageSequenceReference, first: str, images: Numbering) -> None:
    """OTIO joins the parts as they are, so under a URL all must be escaped."""
    location, parts = holdable(first), [images.prefix, images.suffix]
    if is_file_url(location):
        parts = [quote(part, errors="surrogateescape") for part in parts]
    reference.target_url_base = beside(location, "")
    reference.name_prefix, reference.name_suffix = map(as_text, parts)


def reference_to(media: Media) -> otio.core.MediaReference:
    available = time_range(media.start_timecode, media.start_timecode + media.frames, media.rate)
    if images := media.images:
        reference = otio.schema.ImageSequenceReference(
            start_frame=images.first,
            frame_step=images.step,
            rate=float(media.rate),
            frame_zero_padding=images.padding,
            missing_frame_policy=otio.schema.ImageSequenceReference.MissingFramePolicy.hold,
            available_range=available,
        )
        _name_images(reference, media.path, images)
    else:
        reference = otio.schema.ExternalReference(holdable(media.path), available)
    reference.name = as_text(media_name(media))
    return reference


def numbering_of(reference: otio.core.MediaReference | None) -> Numbering | None:
    if not isinstance(reference, otio.schema.ImageSequenceReference):
        return None
    prefix, suffix = reference.name_prefix, reference.name_suffix
    if is_file_url(reference.target_url_base):
        prefix, suffix = (unquote(part, errors="surrogateescape") for part in (prefix, suffix))
    return checked_numbering(
        Numbering(prefix, suffix, reference.start_frame, reference.frame_zero_padding, reference.frame_step)
    )


def path_of(reference: otio.core.MediaReference | None) -> str:
    """Return the file or first image that a reference names; "" for a title, a generator or missing media."""
    if images := numbering_of(reference):
        folder = from_url(reference.target_url_base)  # type: ignore[union-attr]
        separator = "/" if folder and not folder.endswith(("/", "\\")) else ""
        return folder + separator + images.name(0)
    return from_url(reference.target_url) if isinstance(reference, otio.schema.ExternalReference) else ""


def point_at(reference: otio.core.MediaReference, location: str) -> None:
    if images := numbering_of(reference):
        _name_images(reference, location, images)
    else:
        reference.target_url = holdable(location)
