"""Putting the page together: its assets, the cut list and the pictures, in one file."""

import html
import json
import os
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from otio_shots.errors import InputError
from otio_shots.exports.writers.shots_json import to_document
from otio_shots.outputs import BLANK_SEAL
from otio_shots.review.pictures import DOUBTFUL_BELOW, doubts, picture_budget, read_pictures
from otio_shots.timeline.appearance import setup_colours, upright
from otio_shots.timeline.cutlist import CutList
from otio_shots.timeline.locations import as_text, to_url

# They share one scope, and each uses only those before it.
_SCRIPTS = ("timecode", "edits", "store", "pictures", "player", "plot", "board", "doubts", "commands")


def _asset(name: str) -> str:
    return (files("otio_shots.review") / "assets" / name).read_text(encoding="utf-8")


def _video_urls(path: str, output: Path) -> list[str]:
    """The relative one comes first, so the page still plays when it is moved along with its video."""
    paths = [path]
    # There is no relative path between two drives.
    with suppress(ValueError):
        paths.insert(0, os.path.relpath(path, output.absolute().parent))
    return [to_url(path) for path in paths]


def _page_data(cuts: CutList, output: Path) -> dict[str, Any]:
    for media in cuts.sources:
        if not os.path.exists(media.path):  # noqa: PTH110
            raise InputError(f"{media.path}: the source is offline, and the review page needs its pictures")
    doubtful = doubts(cuts)
    wanted: dict[str, set[int]] = {media.path: set() for media in cuts.sources}
    for clip in cuts.clips:
        wanted[clip.media.path].add((clip.shot.start + clip.shot.end) // 2)
    for doubt in doubtful:
        wanted[doubt.clip.media.path] |= {doubt.before, doubt.after}
    budget = picture_budget(sum(map(len, wanted.values())))
    numbers = {path: number for number, path in enumerate(wanted)}
    width, height, pixel_aspect = upright(cuts.sources[0])
    return {
        "list": to_document(cuts),
        "sources": [
            {"urls": _video_urls(media.path, output), **read_pictures(media, wanted[media.path], budget)}
            for media in cuts.sources
        ],
        "aspect": float(width * pixel_aspect / height),
        "colours": setup_colours(cuts),
        "doubtful_below": DOUBTFUL_BELOW,
        "doubts": [
            {"media": numbers[clip.media.path], "frame": clip.shot.start, "sides": [before, after]}
            for clip, before, after in doubtful
        ],
    }


def render(cuts: CutList, output: Path) -> bytes:
    """Return the page that is to be written at `output`, or raise an `InputError` if a source is offline."""
    # With no "<" left, no name can close the script element or open a comment in it.
    data = json.dumps(_page_data(cuts, output), separators=(",", ":")).replace("<", "\\u003c")
    page = Template(_asset("page.html")).substitute(
        title=html.escape(as_text(cuts.name)),
        seal=BLANK_SEAL,
        style=_asset("page.css"),
        data=data,
        script="\n".join(_asset(f"{name}.js") for name in _SCRIPTS),
    )
    return page.encode()
