"""Re-encoding real footage in the codecs that editors bring."""

import subprocess
from pathlib import Path

from otio_shots.outputs import replacing

# A suffix, and FFmpeg's options.
CODECS = {
    "h264": (".mp4", "-c:v libx264 -pix_fmt yuv420p"),
    "hevc": (
        ".mp4",
        "-c:v libx265 -preset ultrafast -pix_fmt yuv420p10le -x265-params log-level=error:scenecut=40",
    ),
    "av1": (".mp4", "-c:v libsvtav1 -preset 11 -pix_fmt yuv420p"),
    "mpeg2": (".ts", "-c:v mpeg2video -pix_fmt yuv420p -flags +ildct+ilme -top 1 -g 12 -bf 2"),
    "prores": (".mov", "-c:v prores -profile:v 2 -pix_fmt yuv422p10le"),
    "dnxhr": (".mov", "-c:v dnxhd -profile:v dnxhr_sq -pix_fmt yuv422p"),
}


def encoded(source: Path, stem: Path, codec: str, options: str = "") -> Path:
    """Return the source in that codec, made only if it is not there yet."""
    suffix, codec_options = CODECS[codec]
    path = stem.with_name(stem.name + suffix)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as temporary:
            output = [
                *f"-an {codec_options} {options}".split(),
                "-f",
                {".ts": "mpegts"}.get(suffix, suffix[1:]),
            ]
            command = ["ffmpeg", "-nostdin", "-v", "error", "-y", "-i", str(source), *output, str(temporary)]
            subprocess.run(command, check=True, capture_output=True)
    return path
