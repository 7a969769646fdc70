"""The page's pictures: which frames it shows, and their images within a budget of bytes."""

from base64 import b64encode
from itertools import pairwise
from typing import NamedTuple, TypedDict

import av
import cv2

from otio_shots.media.container import open_media
from otio_shots.media.develop import Developer
from otio_shots.media.frames import FrameReader, decoded
from otio_shots.timeline.cutlist import Clip, CutList, follows
from otio_shots.values import Media

DOUBTFUL_BELOW = 0.9
_FEWEST_DOUBTS, _MOST_DOUBTS = 5, 200
# Base64 adds a third, which leaves room for the shots' data within 20 MB.
_BYTES_FOR_PICTURES = 12_500_000
_FEWEST_BYTES_A_PICTURE = 1500


class Doubt(NamedTuple):
    """A boundary at `frame`, and the unmixed frames on both sides of it."""

    clip: Clip
    before: int
    after: int


class Pictures(TypedDict):
    """WebP images in Base64 by frame, and the second at which a player shows frame 0."""

    pictures: dict[int, str]
    origin: float


def doubts(cuts: CutList) -> list[Doubt]:
    """Return the doubtful boundaries, least sure first. If few are, the next least sure are added."""
    found = []
    for earlier, clip in pairwise(cuts.clips):
        boundary = clip.shot.boundary
        if boundary and boundary.confidence < 1 and follows(earlier, clip):
            before = max(boundary.first - 1, earlier.shot.start)
            after = min(boundary.last + (boundary.kind != "cut"), clip.shot.end - 1)
            found.append((boundary.confidence, Doubt(clip, before, after)))
    found.sort(key=lambda entry: entry[0])
    doubtful = sum(confidence < DOUBTFUL_BELOW for confidence, _ in found)
    return [doubt for _, doubt in found[: min(max(doubtful, _FEWEST_DOUBTS), _MOST_DOUBTS)]]


def picture_budget(count: int) -> int:
    return max(_BYTES_FOR_PICTURES // count, _FEWEST_BYTES_A_PICTURE)


def _webp(develop: Developer, frame: av.VideoFrame, budget: int) -> bytes:
    image = develop(frame, 480 if budget > 30_000 else 320 if budget > 10_000 else 224)
    while True:
        for quality in (75, 45):
            data = cv2.imencode(".webp", image, [cv2.IMWRITE_WEBP_QUALITY, quality])[1].tobytes()
            if len(data) <= budget:
                return data
        size = [max(side * 3 // 4, 1) for side in image.shape[1::-1]]
        image = cv2.resize(image, size, interpolation=cv2.INTER_AREA).astype(image.dtype)


def read_pictures(media: Media, frames: set[int], budget: int) -> Pictures:
    with open_media(media) as container:
        reader = FrameReader(container, media.path, media.rate, decoded)
        develop, origin_seconds = Developer(reader.stream), -float(reader.shift)
        images = {
            frame: b64encode(_webp(develop, reader.at(frame), budget)).decode() for frame in sorted(frames)
        }
    return Pictures(pictures=images, origin=origin_seconds)
