"""The metadata with which Resolve and Premiere set up an imported OTIO timeline and link its sound."""

from typing import Any

from otio_shots.timeline.appearance import upright
from otio_shots.timeline.cutlist import CutList
from otio_shots.values import AudioStream

RESOLVE, PREMIERE = "Resolve_OTIO", "PremierePro_OTIO"
Metadata = dict[str, Any]


def _layout(stream: AudioStream) -> str:
    return {1: "Mono", 2: "Stereo", 6: "5.1"}.get(stream.channels, "Adaptive")


def for_timeline() -> Metadata:
    return {RESOLVE: {"Resolve OTIO Meta Version": "1.0"}, PREMIERE: {"MetadataVersion": "1.0"}}


def for_stack(cuts: CutList) -> Metadata:
    media = cuts.clips[0].media
    width, height, aspect = upright(media)
    settings = {
        "VideoResolution": {"width": width, "height": height},
        "VideoFrameRate": float(cuts.rate),
        "AudioFrameRate": float(media.audio[0].sample_rate if media.audio else 48000),
        "PixelAspectRatio": {"numerator": float(aspect.numerator), "denominator": float(aspect.denominator)},
    }
    return {PREMIERE: settings}


def for_audio_track(stream: AudioStream) -> Metadata:
    return {
        RESOLVE: {"Audio Type": _layout(stream)},
        PREMIERE: {"AudioChannels": {"ChannelType": _layout(stream), "NumberOfChannels": stream.channels}},
    }


def for_video_clip(link: int) -> Metadata:
    return {RESOLVE: {"Link Group ID": link}, PREMIERE: {"LinkID": str(link)}}


def for_audio_clip(link: int, streams: tuple[AudioStream, ...], index: int) -> Metadata:
    """Resolve counts channels within a stream, and Premiere across the file."""
    channels, earlier = range(streams[index].channels), sum(stream.channels for stream in streams[:index])
    metadata = for_video_clip(link)
    metadata[RESOLVE]["Channels"] = [{"Source Channel ID": c, "Source Track ID": index} for c in channels]
    metadata[PREMIERE]["AudioChannels"] = {
        "ChannelType": _layout(streams[index]),
        "SecondaryAssignments": [{"SecondaryChannelIndex": earlier + channel} for channel in channels],
    }
    return metadata


def for_marker(note: str) -> Metadata:
    return {RESOLVE: {"Note": note, "Keywords": []}}
