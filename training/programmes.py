"""Programmes with known answers: synthetic edits of labelled shots, and labelled footage in new looks."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import cv2
import numpy as np

from otio_shots.values import Pixels
from training.disturbances import DISTURBANCES, foreground, held_frames
from training.footage import Span, Video
from training.looks import with_look
from training.pictures import (
    Clip,
    Random,
    X,
    clouds,
    colour,
    lettering,
    log_uniform,
    matte,
    mix,
    moved,
    pick,
    solid,
)
from training.transitions import TRANSITIONS, render

_RATES = {12: 0.6, 15: 0.6, 20: 0.3, 24: 4, 25: 3, 30: 4, 50: 0.3, 60: 0.4, 120: 0.1}
_JOINS = {
    "cut": 3,
    "like": 3,
    "jump": 2.5,
    "reframe": 0.6,
    "insert": 0.7,
    "jumps": 0.6,
    "montage": 0.4,
    "gradual": 6,
    "black": 0.6,
}
_SECONDS = 20


@dataclass
class Programme:
    clip: Clip
    rate: Fraction
    spans: list[Span]


@dataclass
class _Take:
    """A stretch of one shot, played at some speed. It turns round where the shot runs out."""

    video: Video
    images: Pixels
    position: float
    step: float

    def play(self, count: int) -> Clip:
        last = max(len(self.images) - 1, 1)
        places = last - np.abs((self.position + self.step * np.arange(count)).astype(int) % (2 * last) - last)
        self.position += self.step * count
        return [self.images[min(place, len(self.images) - 1)] for place in places]


def _difference(one: Pixels, other: Pixels) -> float:
    return float(cv2.norm(one, other, cv2.NORM_L1) / one.size)


class Editor:
    """Cuts programmes from the shots of some videos."""

    def __init__(self, videos: list[Video], random: Random):
        self._random = random
        self._images = {video.name: [video.thumbnails(deblock=d) for d in (True, False)] for video in videos}
        self._videos = {
            v: sum(map(len, v.shots)) ** 0.35 for v in videos if any(len(s) > 11 for s in v.shots)
        }

    def _take(self, rate: int, video: Video | None = None) -> _Take:
        random = self._random
        for _ in range(20):
            source = video or pick(random, self._videos)
            shot = pick(random, {shot: len(shot) ** 0.5 for shot in source.shots if len(shot) > 11})
            images = self._images[source.name][int(random.random() < 0.25)][shot.start : shot.stop]
            position = random.uniform(0, len(images))
            if images[int(position)].std() > 6:
                break
        speed = pick(random, {1: 12, 2: 2.5, 3: 0.8, 4: 0.4, 0: 0.7})
        step = float(source.rate / rate)
        # A step near 1 is rounded, or every shot would judder.
        return _Take(
            source, images, position, speed * (round(step) if step > 0.7 else step) * random.choice([-1, 1])
        )

    def _card(self, video: Video) -> _Take:
        """A title or a slide."""
        random = self._random
        paper = random.choice([0, 0, 250, random.uniform(0, 255)])
        ground = matte(solid(paper), solid(colour(random)), clouds(random, 2) * random.choice([0, 0.4]))
        text = lettering(random, int(random.integers(1, 8)), random.uniform(0, 0.4), random.uniform(0.5, 1.2))
        return _Take(video, matte(ground, solid(240 if paper < 128 else 15), text)[None], 0, 0)

    def _disturbed(self, clip: Clip, rate: int) -> Clip:
        for _ in range(pick(self._random, {0: 4, 1: 4.5, 2: 1.5}) if len(clip) > 8 else 0):
            disturb = pick(self._random, DISTURBANCES)
            clip = disturb(clip, rate, self._take(rate).play(1)[0], self._random)
        return clip

    def _next_take(self, join: str, take: _Take, rate: int) -> _Take:
        random = self._random
        if join in ("jump", "reframe"):
            skipped = log_uniform(random, 0.4, 6) * rate * (join == "jump" or random.random() < 0.5)
            return _Take(take.video, take.images, take.position + skipped * take.step, take.step)
        if random.random() < 0.015:
            # Bare ground, on which all that happens stands out.
            ground = matte(solid(colour(random)), take.images[0], np.full_like(X, random.uniform(0.03, 0.2)))
            return _Take(take.video, ground[None], 0, 0)
        if random.random() < (0.6 if len(take.images) == 1 else 0.05):
            return self._card(take.video)
        return self._take(rate, take.video if join == "like" or random.random() < 0.3 else None)

    def programme(self) -> Programme:
        random = self._random
        rate = pick(random, _RATES)
        take = self._take(rate)
        clip: Clip = self._disturbed(take.play(rate), rate)
        spans: list[Span] = []
        pace = random.uniform(0.7, 2.5)
        while len(clip) < _SECONDS * rate:
            join = pick(random, _JOINS)
            incoming = self._next_take(join, take, rate)
            length = round(log_uniform(random, 0.3, 1.6) * pace * rate) + 2
            if join == "gradual":
                self._add_gradual(clip, spans, incoming, length, rate)
            elif join == "black":
                self._add_black(clip, spans, incoming, length, rate)
            elif join == "insert":
                self._add_cut(clip, spans, incoming.play(int(random.integers(1, 6))))
                incoming = take if random.random() < 0.5 else self._take(rate)
                self._add_cut(clip, spans, self._disturbed(incoming.play(length), rate))
            elif join == "jumps":
                self._add_jumps(clip, spans, incoming, rate)
            elif join == "montage":
                self._add_montage(clip, spans, rate)
                self._add_cut(clip, spans, incoming.play(length))
            elif join == "reframe":
                pose = (*random.normal(0, (8, 4)), random.uniform(1.2, 1.9))
                self._add_cut(clip, spans, [moved(image, *pose) for image in incoming.play(length)])
            else:
                shot = incoming.play(length)
                self._add_cut(clip, spans, shot if join == "jump" else self._disturbed(shot, rate))
            take = incoming
        return Programme(with_look(clip, random), Fraction(rate), spans)

    def _add_cut(self, clip: Clip, spans: list[Span], shot: Clip) -> None:
        """A cut that hardly shows is neither a right nor a wrong answer."""
        steps = [_difference(*pair) for run in (clip[-3:], shot[:3]) for pair in pairwise(run)]
        jump = _difference(clip[-1], shot[0])
        shows = jump > 20 or jump > 1.5 + 2 * float(np.median(steps))
        spans.append(Span("cut" if shows else "ignored", len(clip), len(clip) + (not shows)))
        if shows and len(shot) > 5 and self._random.random() < 0.04:
            # Deinterlacing and rate conversion leave one blended frame at a cut.
            shot[0] = mix(clip[-1], shot[0], self._random.uniform(0.55, 0.9))
        clip += shot

    def _add_jumps(self, clip: Clip, spans: list[Span], take: _Take, rate: int) -> None:
        """Action before a camera, with the pauses cut out."""
        random = self._random
        whole = foreground(take.play(5 * rate), rate, self._take(rate).play(1)[0], random)
        start = 0
        while (end := start + round(log_uniform(random, 0.2, 0.8) * rate) + 1) < len(whole):
            self._add_cut(clip, spans, whole[start:end])
            start = end + round(random.uniform(0.4, 1.2) * rate)

    def _add_montage(self, clip: Clip, spans: list[Span], rate: int) -> None:
        """A trailer's burst of short shots, often sped up."""
        for _ in range(self._random.integers(2, 8)):
            take = self._take(rate)
            take.step *= pick(self._random, {1: 2, 3: 1, 6: 1})
            self._add_cut(clip, spans, take.play(round(log_uniform(self._random, 0.08, 0.45) * rate) + 1))

    def _add_gradual(self, clip: Clip, spans: list[Span], incoming: _Take, length: int, rate: int) -> None:
        random = self._random
        kind, make_mixer = pick(random, TRANSITIONS)
        short, long = (0.07, 0.3) if random.random() < 0.2 else (0.3, 3 if kind != "wipe" else 1.8)
        frames = max(round(log_uniform(random, short, long) * rate), 2)
        shot = self._disturbed(incoming.play(frames + length), rate)
        outgoing = self._run_on(clip, spans, frames)
        shows = min(_difference(outgoing[0], shot[0]), _difference(outgoing[0], shot[frames])) > 5
        spans.append(Span(kind if shows else "ignored", len(clip), len(clip) + frames))
        clip += render(make_mixer(random), outgoing, shot[:frames], random) + shot[frames:]

    def _add_black(self, clip: Clip, spans: list[Span], incoming: _Take, length: int, rate: int) -> None:
        """Held black, entered and left by a cut or a fade."""
        black = solid(0)
        out, back = (
            round(log_uniform(self._random, 0.15, 2) * rate) * (self._random.random() < 0.75) for _ in "ab"
        )
        spans.append(Span("fade" if out else "cut", len(clip), len(clip) + out))
        clip += [
            mix(i, black, (n + 1) / (out + 1)) for n, i in enumerate(self._run_on(clip, spans[:-1], out))
        ]
        clip += [black] * round(self._random.uniform(0.3, 1) * rate)
        spans.append(Span("fade" if back else "cut", len(clip), len(clip) + back))
        shot = incoming.play(back + length)
        clip += [mix(black, i, (n + 1) / (back + 1)) for n, i in enumerate(shot[:back])] + shot[back:]

    @staticmethod
    def _run_on(clip: Clip, spans: list[Span], count: int) -> Clip:
        """Continue the last shot, backwards and forwards over what has been shown of it."""
        shot = clip[spans[-1].end if spans else 0 :]
        cycle = shot[-2::-1] + shot[1:] or shot
        return [cycle[index % len(cycle)] for index in range(count)]

    def excerpt(self) -> Programme:
        """Return real edits, perhaps backwards, faster or with held frames, in a new look."""
        random = self._random
        video = pick(random, {v: (len(v.transitions) + 2) ** 0.6 for v in self._videos})
        count = min(round(_SECONDS * video.rate), video.frames)
        start = int(np.clip(random.integers(video.frames) - count // 2, 0, video.frames - count))
        places = np.arange(start, start + count, pick(random, {1: 4, 2: 1}))
        if random.random() < 0.1:
            held = held_frames(list(places), float(video.rate), solid(0), random)
            places = np.array(held)
        spans = [
            Span(span.kind, *map(int, np.searchsorted(places, span[1:])))
            for span in video.spans
            if places[0] < span.end and span.start <= places[-1]
        ]
        if random.random() < 0.5:
            places = places[::-1]
            spans = [Span(kind, len(places) - end, len(places) - start) for kind, start, end in spans]
        images = self._images[video.name][int(random.random() < 0.4)]
        clip = [images[place] for place in places]
        if random.random() < 0.4:
            pose = (*random.normal(0, (6, 3)), random.uniform(1.1, 1.5))
            clip = [moved(image, *pose) for image in clip]
        return Programme(with_look(clip, random), video.rate, spans)


def as_labelled(video: Video) -> Programme:
    return Programme(list(video.thumbnails()), video.rate, video.spans)
