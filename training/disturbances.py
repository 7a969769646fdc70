"""Ways for a shot to change without a cut. Each takes a clip, its rate and a picture from elsewhere."""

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
    graded,
    lettering,
    log_uniform,
    matte,
    mix,
    moved,
    pick,
    solid,
    wander,
)


def _ramp(random: Random, count: int, frames: float) -> Floats:
    """Return a series that rises from 0 to 1 over so many frames, somewhere in the clip."""
    rise = np.clip((np.arange(count) - random.uniform(0, count)) / frames + 0.5, 0, 1)
    return np.asarray(rise * rise * (3 - 2 * rise), np.float32)


def _lit(clip: Clip, strengths: Floats, random: Random) -> Clip:
    reach = np.clip(
        random.uniform(0.4, 1.2) + clouds(random, int(random.integers(2, 5))) * random.uniform(0, 0.6), 0, 1
    )
    gain, veil = log_uniform(random, 1.3, 5), log_uniform(random, 5, 230)
    tint = np.array([*random.uniform(0.75, 1.1, 3) ** random.choice([0.3, 3]), 1])
    result = list(clip)
    for index in np.flatnonzero(strengths > 0.02):
        bright = np.asarray(cv2.multiply(graded(clip[index], gain, veil), tint), np.uint8)
        # A rolling shutter catches only part of a flash.
        band = (random.uniform(-0.4, 0.4) < Y) == (random.random() < 0.5) if random.random() < 0.12 else 1
        result[index] = matte(clip[index], bright, reach * band * strengths[index])
    return result


def flashes(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    strengths = np.zeros(len(clip), np.float32)
    for start in random.integers(0, len(clip), random.integers(1, 4)):
        age = np.arange(len(clip) - start)
        frames = max(log_uniform(random, 0.02, 0.16) * rate, 1)
        strengths[start:] += np.exp(-age / frames) if random.random() < 0.4 else age < frames
    return _lit(clip, strengths * random.uniform(0.6, 1.5), random)


def white_out(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    """A flash so near that it burns out nearly all of the picture."""
    result = list(clip)
    for start in random.integers(2, len(clip) - 4, random.integers(1, 3)):
        for index in range(start, start + pick(random, {1: 3, 2: 2, 3: 0.5})):
            result[index] = graded(clip[index], log_uniform(random, 0.7, 2), random.uniform(120, 255))
    return result


def strobe(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    phase = np.arange(len(clip)) * random.uniform(2, 12) / rate % 1
    return _lit(clip, (phase < random.uniform(0.15, 0.5)).astype(np.float32), random)


def lightning(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    storm = wander(random, len(clip), rate / 5) > 0.3
    strengths = np.clip(wander(random, len(clip), rate / 40), 0, 1) * storm
    night = random.uniform(0.1, 0.6)
    return _lit([graded(image, night) for image in clip], strengths, random)


def flicker(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    gains = np.exp(wander(random, len(clip), log_uniform(random, 0.3, 3)) * random.uniform(0.03, 0.25))
    return [graded(image, float(gain)) for image, gain in zip(clip, gains, strict=True)]


def exposure(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    ramp = _ramp(random, len(clip), log_uniform(random, 0.02, 1.5) * rate)
    if random.random() < 0.3:
        return _lit(clip, ramp[:: random.choice([-1, 1])] * random.uniform(0.2, 0.5), random)
    stops = random.uniform(-0.9, 0.9) + random.normal(0, 0.12, 3)
    gains = np.exp((ramp[:, None] - random.integers(2)) * [*stops, 0])
    return [np.asarray(cv2.multiply(image, gain), np.uint8) for image, gain in zip(clip, gains, strict=True)]


def focus(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    ramp = _ramp(random, len(clip), random.uniform(0.15, 1.5) * rate)[:: random.choice([-1, 1])]
    sigmas = 0.1 + ramp * random.uniform(1, 4)
    return [
        np.asarray(cv2.GaussianBlur(i, (0, 0), float(s)), np.uint8) for i, s in zip(clip, sigmas, strict=True)
    ]


def _filmed(clip: Clip, x: Floats, y: Floats, zoom: Floats, degrees: Floats, shutter: float) -> Clip:
    smear_x, smear_y = (np.diff(path, prepend=path[0]) * shutter for path in (x, y))
    poses = np.stack([x, y, zoom, degrees], axis=1).tolist()
    return [
        blurred(moved(image, *pose), across, down)
        for image, pose, across, down in zip(clip, poses, smear_x, smear_y, strict=True)
    ]


def whip_pan(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    seconds = log_uniform(random, 0.2, 2)
    travel = _ramp(random, len(clip), seconds * rate) * WIDTH * min(seconds * random.uniform(0.5, 4), 2.5)
    angle = random.choice([0, np.pi / 2, random.uniform(0, np.pi)], p=[0.5, 0.2, 0.3])
    still = np.zeros_like(travel)
    return _filmed(
        clip, travel * np.cos(angle), travel * np.sin(angle), still + 1, still, random.uniform(0, 1)
    )


def shake(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    smoothness = log_uniform(random, 0.015, 0.4) * rate
    size = log_uniform(random, 0.4, 4) * (1 + 8 * smoothness / rate)
    shaking = wander(random, len(clip), rate / 4) > (0.5 if random.random() < 0.3 else -np.inf)
    x, y, degrees = (wander(random, len(clip), smoothness) * size * shaking for _ in range(3))
    return _filmed(clip, x, y, np.full_like(x, 1.15), np.asarray(degrees / 2), random.uniform(0, 1))


def zoom(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    ramp = _ramp(random, len(clip), log_uniform(random, 0.25, 3) * rate)[:: random.choice([-1, 1])]
    x, y, degrees = random.normal(0, (12, 6, 12))
    return _filmed(clip, ramp * x, ramp * y, random.uniform(1.2, 2.6) ** ramp, ramp * degrees, 0.5)


def crossing(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    """An object passes the lens, and may fill it for a moment."""
    frames, radius = log_uniform(random, 0.2, 1.6) * rate, log_uniform(random, 0.12, 0.7)
    body = graded(blurred(other, *[random.uniform(0, 10)] * 2), log_uniform(random, 0.15, 1.1))
    outline, softness = clouds(random, 3) * 0.05, log_uniform(random, 0.01, 0.15)
    slope, height, tall = random.normal(0, 0.4), random.normal(0, 0.2), random.uniform(0, 0.8)
    places = (np.arange(len(clip)) - random.uniform(0, len(clip))) / frames * (1 + 2 * radius)
    result = list(clip)
    for index in np.flatnonzero(np.abs(places) < 0.8 + radius):
        x, y = float(places[index]), float(places[index] * slope)
        cover = (radius + outline - np.hypot(X - x, (Y - y - height) * tall)) / softness
        result[index] = matte(clip[index], moved(body, x * WIDTH, y * HEIGHT), cover)
    return result


def foreground(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    """A hand, a car or an animal moves about, and in and out of the picture."""
    smoothness, radius = log_uniform(random, 0.12, 0.9) * rate, random.uniform(0.1, 0.3)
    paths = [wander(random, len(clip), smoothness) * reach for reach in (0.35, 0.25, 25)]
    cover = ((radius + clouds(random, 3) * 0.05 - np.hypot(X, Y * 0.7)) * 60).clip(0, 1)
    body = np.dstack([graded(other, log_uniform(random, 0.5, 2)), (255 * cover).astype(np.uint8)])
    result = []
    for image, x, y, degrees in zip(clip, *paths, strict=True):
        placed = moved(body, x * WIDTH, y * HEIGHT, 1, float(degrees), border=cv2.BORDER_CONSTANT)
        result.append(matte(image, placed[..., :3].copy(), placed[..., 3] / np.float32(255)))
    return result


def stage_lights(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    """Lamps come up or go down, in another colour and not on all of the scene alike."""
    ramp = _ramp(random, len(clip), log_uniform(random, 0.03, 1.5) * rate)[:: random.choice([-1, 1])]
    spread = clouds(random, int(random.integers(2, 7)))[..., None] * random.uniform(0, 0.6)
    gains = np.exp(spread + random.uniform(-1.7, -0.4) + random.normal(0, 0.35, 3)).astype(np.float32)
    return [
        mix(image, np.asarray(cv2.multiply(image, gains, dtype=cv2.CV_8U), np.uint8), float(share))
        for image, share in zip(clip, ramp, strict=True)
    ]


def smoke(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    """Smoke, spray or fire drifts over part of the picture."""
    layers, veil = [clouds(random, int(random.integers(2, 6))) for _ in range(3)], solid(colour(random))
    weights = np.stack([wander(random, len(clip), log_uniform(random, 0.05, 0.6) * rate) for _ in layers], 1)
    density = _ramp(random, len(clip), log_uniform(random, 0.1, 1) * rate) * random.uniform(0.3, 0.8)
    return [
        matte(image, veil, thickness * (0.3 + 0.4 * np.tensordot(weight, layers, 1)).clip(0, 1.2))
        for image, weight, thickness in zip(clip, weights, density, strict=True)
    ]


def held_frames(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    """Animation on twos and threes, pulldown, and a stuttering capture."""
    frames = np.arange(len(clip))
    if random.random() < 0.65:
        hold = random.choice([1.2, 1.25, 2, 2, 2.5, 3, 3, 4, 5, 6]) * max(rate / 30, 1)
        shown = np.ceil(np.floor(frames / hold) * hold).astype(int)
    else:
        fresh = wander(random, len(clip), random.uniform(0.3, 1.2)) > random.uniform(-1.5, -0.2)
        shown = np.maximum.accumulate(frames * fresh)
    return [clip[min(index, len(clip) - 1)] for index in shown]


def dropped_frames(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    kept = [image for index, image in enumerate(clip) if not index or random.random() > 0.1]
    return kept + [kept[-1]] * (len(clip) - len(kept))


def caption(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    """Subtitles, a title, a lower third or an inset, which pops, fades or slides in and out."""
    top = random.choice([0.72, 0.8, random.uniform(0.05, 0.7)])
    cover = lettering(random, int(random.integers(1, 3)), top, random.uniform(0.45, 1.1))
    graphic = solid(random.choice([255, 255, 230, 10]))
    if random.random() < 0.5:
        panel = (top - 0.5 < Y) & (top - random.uniform(0.2, 0.35) > Y) & (random.uniform(0, 0.6) > X)
        graphic, cover = (
            matte(solid(colour(random)), graphic, cover),
            panel * np.float32(random.uniform(0.7, 1)),
        )
    elif random.random() < 0.25:
        x, y = random.uniform(-0.3, 0.3, 2)
        graphic, cover = (
            other,
            (np.maximum(abs(X - x), abs(Y - y)) < random.uniform(0.1, 0.22)).astype(np.float32),
        )
    frames = random.choice([0.01, random.uniform(0.1, 0.7) * rate])
    shown = np.abs(_ramp(random, len(clip), frames) - _ramp(random, len(clip), frames) * random.integers(2))
    slides = random.random() < 0.4
    return [
        matte(image, graphic, cover * (share > X + 0.5 if slides else share)) if share else image
        for image, share in zip(clip, shown, strict=True)
    ]


def screen(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    """A monitor within the scene, which cuts from picture to picture."""
    x, y = random.uniform(-0.3, 0.3, 2)
    cover = (np.maximum(abs(X - x), abs(Y - y)) < random.uniform(0.08, 0.19)).astype(np.float32)
    cuts = random.random(len(clip)) < 1.5 / rate
    shown, result = other, []
    for image, cut in zip(clip, cuts, strict=True):
        if cut:
            shown = graded(moved(other, *random.normal(0, 40, 2)), log_uniform(random, 0.5, 2.5))
        result.append(matte(image, shown, cover))
    return result


def thrown(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    """Something small flies through the picture in a few frames."""
    frames, radius = log_uniform(random, 0.08, 0.4) * rate + 1, random.uniform(0.05, 0.16)
    places = (np.arange(len(clip)) - random.uniform(0, len(clip))) / frames
    angle, (x, y) = random.uniform(0, 2 * np.pi), random.normal(0, 0.15, 2)
    result = list(clip)
    for index in np.flatnonzero(np.abs(places) < 0.8):
        across, down = x + places[index] * np.cos(angle), y + places[index] * np.sin(angle)
        result[index] = matte(clip[index], other, (radius - np.hypot(X - across, (Y - down) * 0.6)) * 50)
    return result


def dirt(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    """Blotches on old film, each for one frame."""
    blot, chance, size = solid(random.choice([15, 240])), random.uniform(0.05, 0.5), random.uniform(0.8, 2.2)
    return [matte(i, blot, 3 * (clouds(random, 6) - size)) if random.random() < chance else i for i in clip]


def ghosting(clip: Clip, rate: float, other: Pixels, random: Random) -> Clip:
    """Slow motion made by blending neighbouring frames."""
    times = np.arange(len(clip)) / random.uniform(1.5, 4)
    return [mix(clip[int(time)], clip[min(int(time) + 1, len(clip) - 1)], time % 1) for time in times]


DISTURBANCES: dict[Callable[[Clip, float, Pixels, Random], Clip], float] = {
    flashes: 3,
    white_out: 1.3,
    strobe: 0.8,
    lightning: 0.8,
    flicker: 1,
    exposure: 2,
    focus: 1,
    whip_pan: 3,
    shake: 3,
    zoom: 2,
    crossing: 3,
    foreground: 2.5,
    stage_lights: 1.5,
    smoke: 1,
    held_frames: 1.5,
    dropped_frames: 0.7,
    caption: 3,
    screen: 1.2,
    thrown: 1,
    dirt: 0.5,
    ghosting: 0.4,
}
