"""Applying the export options: where the media is said to be, its timecode, and the clips' names."""

import os
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import opentimelineio as otio

from otio_shots.exports.options import ExportOptions
from otio_shots.exports.text import Warn
from otio_shots.timecode import parse_timecode
from otio_shots.timeline.cutlist import CutList
from otio_shots.timeline.locations import absolute, as_text, file_name, from_url, is_remote, pure_path, to_url
from otio_shots.timeline.references import holdable, path_of, point_at
from otio_shots.timeline.stored import KEY


def _mapped(path: str, path_map: tuple[tuple[str, str], ...]) -> str:
    pure = pure_path(path)
    folders = [(pure_path(absolute(source, Path())), pure_path(target)) for source, target in path_map]
    for source, target in sorted(folders, key=lambda pair: -len(pair[0].parts)):
        if type(source) is type(pure) and pure.is_relative_to(source):
            return str(target.joinpath(*pure.relative_to(source).parts))
    return path


def located(path: str, options: ExportOptions, output: Path) -> str:
    """Return the path by which the file `output` names the media."""
    if is_remote(path):
        return path
    if options.paths == "relative" and Path(path).anchor == output.absolute().anchor:
        # Links are resolved because `..` is followed from where the output really is.
        media = Path(path).parent.resolve() / Path(path).name
        relative = Path(os.path.relpath(media, output.resolve().parent)).as_posix()
        # Bytes that are not Unicode need a URL, and a relative one could not be told from a path.
        if as_text(relative) == relative:
            # A colon in the first part would be taken for a protocol.
            return f"./{relative}" if ":" in relative.split("/")[0] else relative
    return _mapped(path, options.path_map)


def warn_of_unmoved(cuts: CutList, options: ExportOptions, output: Path, warn: Warn) -> None:
    """A mistyped folder would otherwise show only as offline media in the editor."""
    if options.paths == "relative" or options.path_map:
        for media in cuts.sources:
            if located(media.path, options, output) == media.path:
                reason = "no path map covers" if options.path_map else "no relative path leads to"
                warn(f"{reason} {media.path}, so it is named as it is")


def retimed(cuts: CutList, timecode: str | None) -> CutList:
    """Give the media that start timecode, and the timeline with it."""
    if timecode is None:
        return cuts
    if len(cuts.sources) > 1:
        raise ValueError(f"--timecode sets the start of one source, and there are {len(cuts.sources)}")
    first = cuts.clips[0]
    start, drop_frame = parse_timecode(timecode, first.media.rate)
    media = replace(first.media, start_timecode=start, drop_frame=drop_frame, timecode_source="option")
    return replace(
        cuts,
        start_timecode=round(
            (start + (first.shot.start if cuts.follows_media else 0)) * cuts.rate / media.rate
        ),
        drop_frame=drop_frame,
        clips=tuple(replace(clip, media=media) for clip in cuts.clips),
    )


def relinked(cuts: CutList, options: ExportOptions, output: Path) -> CutList:
    if options.paths != "relative" and not options.path_map and options.clip_names == "shot":
        return cuts
    moved = {media.path: replace(media, path=located(media.path, options, output)) for media in cuts.sources}
    names = {path: file_name(path) for path in moved if options.clip_names == "file"}
    clips = (
        replace(clip, media=moved[clip.media.path], name=names.get(clip.media.path, clip.name))
        for clip in cuts.clips
    )
    return replace(cuts, clips=tuple(clips))


def relink_timeline(timeline: otio.schema.Timeline, options: ExportOptions, output: Path) -> None:
    """Do as `relinked` does, in place, to every track."""
    locate = cache(partial(located, options=options, output=output))
    for clip in timeline.find_clips():
        if path := path_of(clip.media_reference):
            point_at(clip.media_reference, to_url(locate(path)) if options.paths == "url" else locate(path))
            if options.clip_names == "file":
                clip.name = file_name(path)
    for media in timeline.metadata.get(KEY, {}).get("media", ()):
        media["path"] = holdable(locate(from_url(media["path"])))


def retime_timeline(timeline: otio.schema.Timeline, before: CutList, after: CutList) -> None:
    """Carry what `retimed` did to a cut list over to the timeline that it came from, in place."""
    old, new = before.clips[0].media, after.clips[0].media
    shift = otio.opentime.RationalTime(new.start_timecode - old.start_timecode, float(new.rate))

    def shifted(span: otio.opentime.TimeRange | None) -> otio.opentime.TimeRange | None:
        return span and otio.opentime.TimeRange(span.start_time + shift, span.duration)

    for clip in timeline.find_clips():
        if path_of(clip.media_reference) == old.path:
            clip.source_range = shifted(clip.source_range)
            clip.media_reference.available_range = shifted(clip.media_reference.available_range)
            for marker in clip.markers:
                marker.marked_range = shifted(marker.marked_range)
    timeline.global_start_time = otio.opentime.RationalTime(after.start_timecode, float(after.rate))
    if ours := timeline.metadata.get(KEY):
        ours["drop_frame"] = after.drop_frame
        for media in ours.get("media", ()):
            media.update(
                start_timecode=new.start_timecode, drop_frame=new.drop_frame, timecode_source="option"
            )
