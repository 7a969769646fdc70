"""Reads an OTIO file for fake_resolve.lua, and prints what Resolve would make of it as Lua."""

import sys

import opentimelineio as otio


def lua(value):
    if isinstance(value, str):
        return '"' + "".join(f"\\{byte:03d}" for byte in value.encode()) + '"'
    if isinstance(value, dict):
        return "{" + ",".join(f"[{lua(key)}]={lua(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "{" + ",".join(map(lua, value)) + "}"
    return str(value).lower()


if __name__ == "__main__":
    timeline = otio.core.deserialize_json_from_file(sys.argv[1])
    clips = timeline.video_tracks()[0]
    imported = {
        "name": timeline.name,
        "media": clips[0].media_reference.target_url,
        "first_frame": clips[0].source_range.start_time.to_frames(),
        "durations": [clip.duration().to_frames() for clip in clips],
        "audio_tracks": len(timeline.audio_tracks()),
        "markers": [marker.marked_range.start_time.to_frames() for marker in timeline.tracks.markers],
    }
    print("return", lua(imported))
