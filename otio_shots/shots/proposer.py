"""The proposer: a small dilated convolution over the cheap measures of change."""

from collections.abc import Mapping

import numpy as np

from otio_shots.values import BoundaryKind, Floats

# The ticks that each layer reads, relative to its own. The last layers only look back.
TAPS = ((-1, 0, 1), (-2, 0, 2), (-4, 0, 4), (-8, 0, 8), (-12, -6, 0), (-2, -1, 0))
LOOK_BACK = -sum(taps[0] for taps in TAPS)
LOOK_AHEAD = sum(taps[-1] for taps in TAPS)
CUT, INSIDE = 0, 1
KINDS: tuple[BoundaryKind, ...] = ("dissolve", "fade", "wipe")


def dense(weights: Mapping[str, Floats], name: str, rows: Floats) -> Floats:
    return np.asarray(rows @ weights[f"{name}.weight"].T + weights[f"{name}.bias"])


def score_ticks(weights: Mapping[str, Floats], measures: Floats) -> Floats:
    """Return the logits of a cut, of lying inside a transition, and of each of `KINDS`.

    The first `LOOK_BACK` and last `LOOK_AHEAD` rows of the measures are context, and get no scores.
    """
    hidden = dense(weights, "proposer.embed", np.maximum(dense(weights, "proposer.input", measures), 0))
    for layer, taps in enumerate(TAPS):
        count = len(hidden) - taps[-1] + taps[0]
        tapped = [hidden[tap - taps[0] :][:count] for tap in taps]
        mixed = np.maximum(dense(weights, f"proposer.gather.{layer}", np.hstack(tapped)), 0)
        hidden = tapped[taps.index(0)] + dense(weights, f"proposer.merge.{layer}", mixed)
    return dense(weights, "proposer.output", np.maximum(hidden, 0))
