"""AAF, for Media Composer: a composition over one linked master clip for each source.

It is built with pyaaf2, the library under OTIO's AAF adapter. That adapter would send every audio track
to the first channel, flag 23.976 as drop-frame, drop the markers, and add a file mob for each shot.
"""

from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import opentimelineio as otio

from otio_shots.exports.placement import (
    gaps_before,
    source_span,
    warn_of_image_sequences,
    warn_of_unknown_sizes,
)
from otio_shots.exports.text import NOT_TEXT, Warn, without
from otio_shots.outputs import BLANK_SEAL
from otio_shots.timecode import nominal_rate
from otio_shots.timeline.appearance import setup_colours, upright
from otio_shots.timeline.cutlist import CutList
from otio_shots.timeline.locations import pure_path, to_url
from otio_shots.values import Media

# Slot 1 of each mob is the picture, and slot 1 + N is audio channel N.
_PICTURE = 1
# The composition's slots count on from here: readers that find a marker's track by number mix up equal ones.
_COMPOSITION_SLOTS = 1000
_SECTOR_BYTES = 4096


def _kind(slot: int) -> str:
    return "picture" if slot == _PICTURE else "sound"


def _sample_rates(media: Media) -> list[int]:
    return [stream.sample_rate or 48000 for stream in media.audio for _ in range(stream.channels)]


def _add_mob(file: Any, mob: Any) -> Any:
    file.content.mobs.append(mob)
    return mob


def _add_slot(mob: Any, slot: int, rate: Fraction, segment: Any, offset: int = 0) -> None:
    added = mob.create_timeline_slot(str(rate), offset + slot)
    added.segment = segment
    added["PhysicalTrackNumber"].value = max(slot - _PICTURE, 1)


def _add_timecode(file: Any, mob: Any, of: Media | CutList) -> None:
    timecode = file.create.Timecode(nominal_rate(of.rate), of.drop_frame, of.frames)
    timecode.start = of.start_timecode
    slot = mob.create_timeline_slot(str(of.rate))
    slot.name, slot.segment, slot["PhysicalTrackNumber"].value = "TC", timecode, 1


def _linked(file: Any, descriptor: Any, media: Media, **properties: object) -> Any:
    locator = file.create.NetworkLocator()
    locator["URLString"].value = to_url(media.path)
    descriptor["Locator"].append(locator)
    for name, value in properties.items():
        descriptor[name].value = value
    return descriptor


def _descriptors(file: Any, media: Media) -> list[Any]:
    width, height, aspect = upright(media)
    picture = {
        "SampleRate": str(media.rate),
        "Length": media.frames,
        "StoredWidth": width,
        "StoredHeight": height,
        "ImageAspectRatio": str((Fraction(width, height) * aspect).limit_denominator(1000)),
        "FrameLayout": "FullFrame",
        "VideoLineMap": [42, 0],
        "ComponentWidth": 8,
        "HorizontalSubsampling": 2,
    }
    descriptors = [_linked(file, file.create.CDCIDescriptor(), media, **picture)]
    for rate in _sample_rates(media):
        sound = {
            "SampleRate": rate,
            "AudioSamplingRate": rate,
            "Length": round(media.frames * rate / media.rate),
        }
        sound |= {"Channels": 1, "QuantizationBits": 16, "BlockAlign": 2, "AverageBPS": 2 * rate}
        descriptors.append(_linked(file, file.create.PCMDescriptor(), media, **sound))
    return descriptors


def _master(file: Any, media: Media, warn: Warn) -> Any:
    """Chain each slot from the master clip, through a file, to the import that holds the timecode."""
    name = without(NOT_TEXT, pure_path(media.path).name, warn)
    master, origin = _add_mob(file, file.create.MasterMob(name)), _add_mob(file, file.create.SourceMob(name))
    origin.descriptor = _linked(file, file.create.ImportDescriptor(), media)
    for slot, descriptor in enumerate(_descriptors(file, media), _PICTURE):
        essence = _add_mob(file, file.create.SourceMob(name))
        essence.descriptor = descriptor
        _add_slot(
            origin, slot, media.rate, file.create.SourceClip(length=media.frames, media_kind=_kind(slot))
        )
        for mob, source in ((essence, origin), (master, essence)):
            _add_slot(
                mob,
                slot,
                media.rate,
                file.create.SourceClip(0, media.frames, source.mob_id, slot, _kind(slot)),
            )
    _add_timecode(file, origin, media)
    return master


def _paint(file: Any, component: Any, name: str) -> None:
    """Set Media Composer's local clip colour, which has 16 bits a channel."""
    colour = getattr(otio.core.Color, name)
    levels = {"_COLOR_R": colour.r, "_COLOR_G": colour.g, "_COLOR_B": colour.b}
    component["ComponentAttributeList"].value = [
        file.create.TaggedValue(key, round(level * 65535)) for key, level in levels.items()
    ]


def _track(file: Any, cuts: CutList, masters: dict[str, Any], slot: int) -> Any:
    colours = dict(zip((clip.start for clip in cuts.clips), setup_colours(cuts), strict=True))
    clips = [clip for clip in cuts.clips if slot - _PICTURE <= len(_sample_rates(clip.media))]
    components = []
    for clip, gap in zip(clips, gaps_before(clips), strict=True):
        if gap:
            components.append(file.create.Filler(_kind(slot), gap))
        start, end = source_span(clip, cuts.rate)
        components.append(
            file.create.SourceClip(start, end - start, masters[clip.media.path].mob_id, slot, _kind(slot))
        )
        if slot == _PICTURE and (colour := colours[clip.start]):
            _paint(file, components[-1], colour)
    sequence = file.create.Sequence(_kind(slot), clips[-1].end)
    sequence.components.extend(components)
    return sequence


def _add_markers(file: Any, composition: Any, cuts: CutList, warn: Warn) -> None:
    slot = file.create.EventMobSlot()
    slot["EditRate"].value, slot["PhysicalTrackNumber"].value = str(cuts.rate), 1
    slot.slot_id = max(other.slot_id for other in composition.slots) + 1
    slot.segment = file.create.Sequence("DescriptiveMetadata")
    for sequence in cuts.sequences:
        marker = file.create.DescriptiveMarker()
        marker["DescribedSlots"].value = {_COMPOSITION_SLOTS + _PICTURE}
        marker["Position"].value, marker["Length"].value = sequence.start, sequence.end - sequence.start
        marker["Comment"].value = without(NOT_TEXT, sequence.name, warn)
        marker["CommentMarkerColor"].value = {"red": 13107, "green": 13107, "blue": 52428}
        slot.segment.components.append(marker)
    composition.slots.append(slot)


def render(cuts: CutList, warn: Warn) -> bytes:
    import aaf2

    warn_of_unknown_sizes(cuts, warn)
    warn_of_image_sequences(cuts, warn)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "timeline.aaf"
        with aaf2.open(str(path), "w", sector_size=_SECTOR_BYTES) as file:
            masters = {media.path: _master(file, media, warn) for media in cuts.sources}
            composition = _add_mob(file, file.create.CompositionMob(without(NOT_TEXT, cuts.name, warn)))
            composition.usage = "Usage_TopLevel"
            channels = max(len(_sample_rates(media)) for media in cuts.sources)
            for slot in range(_PICTURE, _PICTURE + channels + 1):
                _add_slot(composition, slot, cuts.rate, _track(file, cuts, masters, slot), _COMPOSITION_SLOTS)
            _add_timecode(file, composition, cuts)
            if cuts.sequences:
                _add_markers(file, composition, cuts, warn)
        data = path.read_bytes()
    # Text inside the file is UTF-16 and may be split, so the seal gets an unused sector of its own.
    return data + bytes(-len(data) % _SECTOR_BYTES) + BLANK_SEAL.encode().ljust(_SECTOR_BYTES, b"\0")
