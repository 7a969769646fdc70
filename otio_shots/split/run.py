"""Splitting from start to finish: plan the files, check them all, then write them in the source's order."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cv2

from otio_shots.errors import InputError, OutputError
from otio_shots.media.container import main_video_stream, open_media
from otio_shots.media.develop import Developer
from otio_shots.media.frames import FrameReader, coded, decoded
from otio_shots.outputs import check_writable, replacing
from otio_shots.split.clips import ClipWriter
from otio_shots.split.encoding import Encoding, can_copy, container_for
from otio_shots.split.names import names_for
from otio_shots.split.options import SplitOptions
from otio_shots.split.pieces import Piece, pieces_of
from otio_shots.split.sound import Sound
from otio_shots.split.stills import best_still
from otio_shots.timeline.cutlist import CutList
from otio_shots.values import Media

type Files = list[tuple[Piece, Path]]


def _encoding(media: Media, options: SplitOptions) -> Encoding:
    source = media.path
    with open_media(media) as container:
        stream = main_video_stream(container, source)
        copyable = can_copy(stream)
        if options.codec == "copy" and not (copyable or options.stills):
            raise InputError(f"{source}: its {stream.cctx.name} cannot be copied exactly; use h264 or prores")
        codec = ("copy" if copyable else "h264") if options.codec == "auto" else options.codec
        suffix = container_for(codec, Sound(container).tracks)
    return Encoding(codec=codec, container=suffix, crf=options.crf, preset=options.preset)


def _check(path: Path, sources: list[Path], force: bool) -> None:
    check_writable(path, replace_any=True)
    if path.exists():
        for source in sources:
            check_writable(path, replace_any=True, source=source)
        if not force:
            raise OutputError(f"{path}: exists already; --force replaces it")


def _passes(files: Files) -> Iterator[Files]:
    """Yield the files in runs that go forward through one source. Frames used twice need a second run."""
    runs: defaultdict[str, list[Files]] = defaultdict(list)
    for piece, path in sorted(files, key=lambda file: file[0].start):
        of_source = runs[piece.media.path]
        run = next((run for run in of_source if run[-1][0].end <= piece.start), None)
        if run is None:
            of_source.append([(piece, path)])
        else:
            run.append((piece, path))
    for of_source in runs.values():
        yield from of_source


def _write_clips(files: Files, encoding: Encoding, advance: Callable[[int], None]) -> None:
    media = files[0][0].media
    read: Any = coded if encoding.codec == "copy" else decoded
    with open_media(media) as picture, open_media(media) as sound:
        writer = ClipWriter(FrameReader(picture, media.path, media.rate, read), Sound(sound), media, encoding)
        for piece, path in files:
            writer.write(path, piece.start, piece.end, advance)


def _write_stills(files: Files, advance: Callable[[int], None]) -> None:
    media = files[0][0].media
    with open_media(media) as container:
        reader = FrameReader(container, media.path, media.rate, decoded)
        develop = Developer(reader.stream)
        for piece, path in files:
            image = best_still(reader, develop, piece.start, piece.end)
            with replacing(path) as temporary:
                temporary.write_bytes(cv2.imencode(path.suffix, image)[1].tobytes())
            advance(piece.end - piece.start)


def split(
    cuts: CutList,
    timeline_name: str,
    folder: Path,
    options: SplitOptions,
    progress: Callable[[int, int], None] | None = None,
) -> list[Path]:
    """Write a clip or a still for each shot or sequence, and return their paths in timeline order.

    Nothing is written unless every source opens and every name is free. `progress` is called with the
    frames done and the frames in all.
    """
    pieces = pieces_of(cuts, options, timeline_name)
    if not pieces:
        raise InputError(f"{timeline_name}: no frames are left without black and transitions")
    names = names_for(pieces, options.name, options.by)
    used = {Path(piece.media.path): piece.media for piece in pieces}
    sources, encodings = list(used), {source: _encoding(media, options) for source, media in used.items()}
    files = []
    for piece, name in zip(pieces, names, strict=True):
        suffix = options.image_format if options.stills else encodings[Path(piece.media.path)].container
        files.append((piece, folder / f"{name}.{suffix}"))
        _check(files[-1][1], sources, options.force)
    done, total = 0, sum(piece.end - piece.start for piece in pieces)

    def advance(frames: int) -> None:
        nonlocal done
        done += frames
        if progress:
            progress(done, total)

    for run in _passes(files):
        if options.stills:
            _write_stills(run, advance)
        else:
            _write_clips(run, encodings[Path(run[0][0].media.path)], advance)
    return [path for _, path in files]
