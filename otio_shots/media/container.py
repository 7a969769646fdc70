"""Opening a local file, and nothing but that file."""

import stat
from functools import cache
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from otio_shots.errors import InputError

# These read other files or the network, or draw any text file as a picture.
_UNSAFE_FORMATS = {
    *("concat", "dash", "hls", "imf", "image2", "vobsub", "webm_dash_manifest", "avisynth", "vapoursynth"),
    *("sdp", "rtp", "rtsp", "sap", "lavfi", "mlv", "tty", "bin", "xbin", "adf", "idf"),
}


@cache
def safe_formats() -> str:
    """Return, as FFmpeg's `format_whitelist`, the formats that read nothing but the bytes they are given."""
    return ",".join(sorted(set(av.formats_available) - _UNSAFE_FORMATS))


def open_file(path: Path) -> InputContainer:
    """Open a video file, or say why it is not one."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{path}: {'is a folder' if path.is_dir() else 'is not a regular file'}")
        if status.st_size == 0:
            raise InputError(f"{path}: the file is empty")
        return av.open(
            f"file:{path.absolute()}",
            container_options={"protocol_whitelist": "file", "format_whitelist": safe_formats()},
        )
    except (FileNotFoundError, PermissionError, NotADirectoryError) as error:
        raise InputError(f"{path}: {(error.strerror or '').lower()}") from None
    except (av.FFmpegError, OSError):
        raise InputError(f"{path}: not a video, or its index is missing or damaged") from None


def main_video_stream(container: InputContainer, name: str) -> VideoStream:
    """Choose the programme among cover art, previews and other angles."""
    pictures = Disposition.attached_pic | Disposition.timed_thumbnails
    streams = [stream for stream in container.streams.video if not stream.disposition & pictures]
    if not streams:
        raise InputError(f"{name}: has no video{', only audio' if container.streams.audio else ''}")
    decodable = [stream for stream in streams if stream.cctx is not None]
    if not decodable:
        raise InputError(f"{name}: there is no decoder for its video codec")
    return max(decodable, key=lambda stream: stream.cctx.width * stream.cctx.height)
