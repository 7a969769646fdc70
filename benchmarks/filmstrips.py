"""Draw a filmstrip of each missed and each false boundary, sixteen to a sheet.

python -m benchmarks.filmstrips FOOTAGE TIMELINES --output-dir DIR
"""

from collections.abc import Iterator
from pathlib import Path

import click
import cv2
import numpy as np
import opentimelineio as otio

from otio_shots.values import Pixels
from training.footage import DEFAULT_CACHE, Span, Video, load_footage
from training.matching import find_errors

_FRAMES, _STRIPS = 12, 16


def filmstrip(video: Video, span: Span, verdict: str) -> Pixels:
    """Show a cut frame by frame, and a gradual transition with half its length again on each side."""
    step = max(2 * (span.end - span.start) // _FRAMES + (span.kind != "cut"), 1)
    frames = (span.start + span.end) // 2 + step * (np.arange(_FRAMES) - _FRAMES // 2)
    strip = np.hstack(list(video.thumbnails()[frames.clip(0, video.frames - 1)]))
    caption = np.zeros((16, *strip.shape[1:]), np.uint8)
    text = f"{verdict} {span.kind}  {video.name}  {span.start}-{span.end}  step {step}"
    cv2.putText(caption, text, (2, 12), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (255, 255, 0))
    caption[:, strip.shape[1] // 2] = 255
    return np.vstack([caption, strip])


def found_spans(timeline: Path) -> dict[int, Span]:
    spans = {}
    for clip in otio.adapters.read_from_file(str(timeline)).video_tracks()[0][1:]:
        boundary = clip.metadata["otio_shots"]["boundary"]
        end = boundary["last"] + (boundary["kind"] != "cut")
        spans[round(clip.range_in_parent().start_time.value)] = Span(boundary["kind"], boundary["first"], end)
    return spans


def error_strips(video: Video, found: dict[int, Span]) -> Iterator[Pixels]:
    errors = find_errors(video.spans, found)
    yield from (filmstrip(video, span, "MISSED") for span in errors.missed)
    yield from (filmstrip(video, found[frame], "FALSE") for frame in errors.false)


def save_sheets(strips: list[Pixels], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for sheet, start in enumerate(range(0, len(strips), _STRIPS)):
        cv2.imwrite(
            str(folder / f"errors-{sheet}.png"), np.vstack(strips[start : start + _STRIPS])[..., ::-1]
        )
    click.echo(f"{len(strips)} errors -> {folder}")


@click.command(help=__doc__)
@click.argument("footage", type=Path)
@click.argument("timelines", type=Path)
@click.option("--output-dir", type=Path, required=True)
@click.option("--cache", type=Path, default=DEFAULT_CACHE)
def main(footage: Path, timelines: Path, output_dir: Path, cache: Path) -> None:
    strips = [
        strip
        for video in load_footage(footage, cache)
        for strip in error_strips(video, found_spans(timelines / f"{video.path.name}.otio"))
    ]
    save_sheets(strips, output_dir)


if __name__ == "__main__":
    main()
