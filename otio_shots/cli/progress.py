"""Showing how far `detect` is: not at all, as JSON Lines, or as one bar for all its videos."""

import json
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from otio_shots.batch.attempt import Frames


class Display:
    """Shows nothing."""

    def __init__(self, videos: Sequence[Path]):
        self._videos = videos

    def advance(self, video: Path, frames: Frames) -> None:
        pass

    def finish(self, video: Path) -> AbstractContextManager[object]:
        """Count the video as done, and make way for its messages."""
        return nullcontext()

    def close(self) -> None:
        pass


class JsonLines(Display):
    def advance(self, video: Path, frames: Frames) -> None:
        click.echo(json.dumps(frames._asdict() | ({"video": str(video)} if len(self._videos) > 1 else {})))


def _weight(video: Path) -> int:
    with suppress(OSError):
        return video.stat().st_size + 1
    return 1


class Bar(Display):
    """Weighs videos by their size, which is known before they are opened."""

    def __init__(self, videos: Sequence[Path]):
        from tqdm import tqdm

        super().__init__(videos)
        self._weights = {video: _weight(video) for video in videos}
        self._counted = dict.fromkeys(videos, 0)
        self._finished = 0
        self._bar = tqdm(
            desc=self._title(),
            total=sum(self._weights.values()),
            bar_format="{desc}: {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left",
            leave=False,
            dynamic_ncols=True,
            smoothing=0,
            miniters=0,
        )

    def _title(self) -> str:
        return f"{self._finished}/{len(self._videos)} videos" if len(self._videos) > 1 else "Analysing"

    def _count(self, video: Path, share: float) -> None:
        before, self._counted[video] = self._counted[video], round(share * self._weights[video])
        self._bar.update(self._counted[video] - before)

    def advance(self, video: Path, frames: Frames) -> None:
        self._count(video, frames.done / max(frames.total, 1))

    def finish(self, video: Path) -> AbstractContextManager[object]:
        self._finished += 1
        self._bar.set_description_str(self._title(), refresh=False)
        self._count(video, 1)
        return self._bar.external_write_mode()

    def close(self) -> None:
        self._bar.close()


DISPLAYS = {"bar": Bar, "json": JsonLines, "none": Display}
