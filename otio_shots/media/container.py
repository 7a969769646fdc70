"""Opening a local file, and nothing but that file."""

import stat
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import cast

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from otio_shots.errors import InputError
from otio_shots.media.images import ImageSequence
from otio_shots.media.limits import DECODER_LIMITS, check_picture, check_streams
from otio_shots.media.numbering import Images, find_images
from otio_shots.values import Media

# These read other files or the network, or draw any text file as a picture.
_UNSAFE_FORMATS = {
    *("concat", "dash", "hls", "imf", "image2", "vobsub", "webm_dash_manifest", "avisynth", "vapoursynth"),
    *("sdp", "rtp", "rtsp", "sap", "lavfi", "mlv", "tty", "bin", "xbin", "adf", "idf"),
}
_PLAYLIST_OPENINGS = (b"#EXTM3U", b"ffconcat ")
_SCHEME = "file:"


@cache
def safe_formats() -> str:
    """Return, as FFmpeg's `format_whitelist`, the formats that read nothing but the bytes they are given."""
    return ",".join(sorted(set(av.formats_available) - _UNSAFE_FORMATS))


def _open(path: Path, format_name: str | None, **options: str) -> InputContainer:
    try:
        status = path.stat()
        opening = None
        if stat.S_ISREG(status.st_mode):
            with path.open("rb") as file:
                opening = file.read(16)
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or '').lower()}") from None
    except ValueError:
        raise InputError(f"{str(path)!r}: no file can have this name") from None
    if opening is None:
        raise InputError(f"{path}: {'is a folder' if path.is_dir() else 'is not a regular file'}")
    if not opening:
        raise InputError(f"{path}: the file is empty")
    if opening.startswith(_PLAYLIST_OPENINGS):
        raise InputError(f"{path}: not a video, but a playlist; name the files that it lists")
    try:
        return av.open(
            f"{_SCHEME}{path.absolute()}",
            format=format_name,
            options=DECODER_LIMITS,
            container_options={"protocol_whitelist": "file", **options},
        )
    except av.FFmpegError, OSError, MemoryError:
        raise InputError(f"{path}: not a video, or its index is missing or damaged") from None


def _open_images(images: Images, rate: Fraction) -> InputContainer:
    failures = []
    for frame in images.frames:
        try:
            one_image = _open(images.path(frame), "image2", pattern_type="none", framerate=str(rate))
            return cast(InputContainer, ImageSequence(images, one_image))
        except InputError as error:
            failures.append(str(error))
    raise InputError(failures[0])


def open_file(path: Path, rate: Fraction | None = None) -> InputContainer:
    """Open a video file, or say why it is not one. With a `rate`, an image stands for its whole sequence."""
    images = find_images(path)
    if images and rate:
        return _open_images(images, rate)
    if images and len(images.frames) > 1:
        raise InputError(f"{path}: an image sequence has no frame rate of its own; give one, as --rate 24")
    return _open(path, None, format_whitelist=safe_formats())


def open_media(media: Media) -> InputContainer:
    """Open again what has been analysed."""
    return open_file(Path(media.path), media.rate if media.images else None)


def local_path(container: InputContainer) -> Path | None:
    """Return the file, if `open_file` opened it."""
    return Path(container.name.removeprefix(_SCHEME)) if container.name.startswith(_SCHEME) else None


def format_of(container: InputContainer) -> str:
    """Return the first of the names that FFmpeg has for the format, such as `mov` for an MP4."""
    return container.format.name.split(",")[0]


def _is_still(stream: VideoStream) -> bool:
    """Matroska counts no frames, but tags each track with its length."""
    return stream.frames == 1 or stream.metadata.get("DURATION", "").startswith("00:00:00.0")


def main_video_stream(container: InputContainer, name: str) -> VideoStream:
    """Choose the programme among cover art, previews and other angles."""
    check_streams(name, len(container.streams))
    pictures = Disposition.attached_pic | Disposition.timed_thumbnails
    streams = [stream for stream in container.streams.video if not stream.disposition & pictures]
    if not streams:
        raise InputError(f"{name}: has no video{', only audio' if container.streams.audio else ''}")
    decodable = [stream for stream in streams if stream.cctx is not None]
    if not decodable:
        raise InputError(f"{name}: there is no decoder for its video codec")
    main = max(
        decodable,
        key=lambda stream: (
            not _is_still(stream),
            bool(stream.disposition & Disposition.default),
            stream.cctx.width * stream.cctx.height,
        ),
    )
    check_picture(name, main.cctx.width, main.cctx.height)
    return main
