"""Gradual transitions. Each mixes two clips of one length, given how far it has come at each frame."""

from collections.abc import Callable

import cv2
import numpy as np

from otio_shots.values import Floats, Pixels
from training.pictures import (
    HEIGHT,
    WIDTH,
    Clip,
    Random,
    X,
    Y,
    blurred,
    clouds,
    colour,
    matte,
    mix,
    moved,
    solid,
)

Mixer = Callable[[Pixels, Pixels, float], Pixels]


def dissolve(random: Random) -> Mixer:
    style = random.random()
    if style < 0.1:
        return lambda a, b, t: np.asarray(
            cv2.addWeighted(a, min(2 - 2 * t, 1), b, min(2 * t, 1), 0), np.uint8
        )
    if style < 0.2:
        return lambda a, b, t: blurred(mix(a, b, t), *[50 * t * (1 - t)] * 2)
    return mix


def fade(random: Random) -> Mixer:
    """Out to a plain colour and in again. Either half may be a cut."""
    plain = solid(colour(random) if random.random() < 0.15 else random.choice([0, 0, 0, 255, 255]))
    out_until = random.choice([0, 1, *random.uniform(0.3, 0.6, 5)])
    in_from = min(out_until + random.choice([0, random.uniform(0, 0.25)]), 1)
    burns = random.random() < 0.3 and plain.max() == plain.min()

    def towards_plain(image: Pixels, share: float) -> Pixels:
        if burns:
            return np.asarray(
                cv2.addWeighted(image, 1, image, 0, share * (2.0 * plain.max() - 255)), np.uint8
            )
        return mix(image, plain, share)

    def mixer(a: Pixels, b: Pixels, t: float) -> Pixels:
        if t < out_until:
            return towards_plain(a, t / out_until)
        return plain if t <= in_from else towards_plain(b, (1 - t) / (1 - in_from))

    return mixer


def _tiles(random: Random) -> Floats:
    tiles = random.random(random.integers(2, 10, 2), np.float32)
    return np.asarray(cv2.resize(tiles, (WIDTH, HEIGHT), interpolation=cv2.INTER_NEAREST), np.float32)


def _wipe_order(random: Random) -> Floats:
    """Return when each pixel switches, from 0 to 1: edges, doors, irises, clocks, blinds and patches."""
    angle = random.choice([0, 0, np.pi / 2, random.uniform(0, np.pi)])
    edge = X * np.cos(angle) + Y * np.sin(angle)
    shapes = [
        *[edge] * 4,
        abs(edge),
        np.hypot(X * 16, Y * 9),
        np.hypot(X - random.normal(0, 0.2), Y - random.normal(0, 0.2)),
        np.maximum(abs(X), abs(Y)),
        np.arctan2(X, Y),
        edge * random.integers(3, 9) % 1,
        clouds(random, int(random.integers(2, 9))),
        *[_tiles(random) + random.uniform(0, 3) * random.choice([edge, np.hypot(X, Y)]) for _ in range(2)],
    ]
    order = shapes[random.integers(len(shapes))] * random.choice([-1, 1])
    return np.asarray((order - order.min()) / np.ptp(order), np.float32)


def wipe(random: Random) -> Mixer:
    order, softness = _wipe_order(random), random.choice([0.01, random.uniform(0.02, 0.4)])
    border = random.choice([0, 0, random.uniform(0.02, 0.7)])
    graphic = matte(solid(colour(random)), solid(colour(random)), clouds(random, 3))

    def mixer(a: Pixels, b: Pixels, t: float) -> Pixels:
        front = t * (1 + softness + border) - order
        return matte(matte(a, graphic, front / softness) if border else a, b, (front - border) / softness)

    return mixer


def push(random: Random) -> Mixer:
    x, y = [(1, 0), (-1, 0), (1, 0), (-1, 0), (0, 1), (0, -1)][random.integers(6)]
    outgoing, incoming = [(1, 1), (1, 1), (1, 0), (0, 1)][random.integers(4)]
    smear = random.choice([0, 0, 60])

    def mixer(a: Pixels, b: Pixels, t: float) -> Pixels:
        leaving = moved(a, outgoing * t * x * WIDTH, outgoing * t * y * HEIGHT)
        coming = moved(b, incoming * (t - 1) * x * WIDTH, incoming * (t - 1) * y * HEIGHT)
        image = matte(leaving, coming, (t > X * x + Y * y + 0.5).astype(np.float32))
        return blurred(image, smear * x * t * (1 - t), smear * y * t * (1 - t))

    return mixer


def turn(random: Random) -> Mixer:
    """The picture turns like a card or a set of slats, with the next on its back."""
    slats, ground = random.choice([1, 1, int(random.integers(2, 9))]), random.choice([0, 0, 1])

    def mixer(a: Pixels, b: Pixels, t: float) -> Pixels:
        offsets = ((X + 0.5) * slats % 1 - 0.5) / slats
        squeezed = offsets / max(abs(np.cos(np.pi * t)), 0.02)
        columns, rows = ((X - offsets + squeezed + 0.5) * WIDTH).astype(np.float32), (Y + 0.5) * HEIGHT
        face = np.asarray(cv2.remap(a if t < 0.5 else b, columns, rows, cv2.INTER_LINEAR), np.uint8)
        return matte(b if ground else solid(0), face, (abs(squeezed) * slats < 0.5).astype(np.float32))

    return mixer


def flare(random: Random) -> Mixer:
    """A light leak or a flash swells, hides a cut, and dies away, often with a lurch of the lens."""
    light, reach = (
        solid(np.clip(random.normal(255, 30, 3), 0, 255)),
        clouds(random, 2) * random.uniform(0, 0.4),
    )
    turning, depth = random.uniform(0.3, 0.9), random.choice([1, random.uniform(1, 3)])

    def mixer(a: Pixels, b: Pixels, t: float) -> Pixels:
        near = t / turning if t < turning else (1 - t) / (1 - turning)
        return matte(moved(a if t < turning else b, zoom=depth**near), light, near * (1.2 + reach))

    return mixer


def zoom(random: Random) -> Mixer:
    depth, spin = random.uniform(2, 6), random.choice([0, 0, random.normal(0, 90)])

    def through(a: Pixels, b: Pixels, t: float) -> Pixels:
        leaving, coming = moved(a, 0, 0, depth**t, spin * t), moved(b, 0, 0, depth ** (1 - t), spin * (t - 1))
        return blurred(mix(leaving, coming, min(max(4 * t - 1.5, 0), 1)), *[24 * t * (1 - t)] * 2)

    def growing(a: Pixels, b: Pixels, t: float) -> Pixels:
        return matte(a, moved(b, zoom=max(t, 0.05)), (np.maximum(abs(X), abs(Y)) < t / 2).astype(np.float32))

    return [through, through, growing, lambda a, b, t: growing(b, a, 1 - t)][random.integers(4)]


TRANSITIONS: dict[tuple[str, Callable[[Random], Mixer]], float] = {
    ("dissolve", dissolve): 10,
    ("fade", fade): 5,
    ("fade", flare): 1.5,
    ("wipe", wipe): 4.5,
    ("wipe", turn): 0.7,
    ("wipe", push): 2,
    ("wipe", zoom): 1.2,
}


def render(mixer: Mixer, outgoing: Clip, incoming: Clip, random: Random) -> Clip:
    progress = np.arange(1, len(outgoing) + 1) / (len(outgoing) + 1)
    if random.random() < 0.3:
        progress += random.uniform(0.3, 0.8) * (progress**2 * (3 - 2 * progress) - progress)
    return [mixer(a, b, float(t)) for a, b, t in zip(outgoing, incoming, progress, strict=True)]
