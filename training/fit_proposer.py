"""Fitting the proposer."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from otio_shots.shots.proposer import KINDS, LOOK_AHEAD, LOOK_BACK, TAPS
from otio_shots.values import Floats
from training.examples import UNKNOWN, Example

_WIDTH = 64
_SCORED, _BATCH = 128, 16
_SHARES = {"labelled": 0.2, "excerpts": 0.25, "synthetic": 0.55}


class Proposer(nn.Module):
    """`otio_shots.shots.proposer.score_ticks`, with gradients."""

    def __init__(self, measures: int):
        super().__init__()
        self.input, self.embed = nn.Linear(measures, 2 * _WIDTH), nn.Linear(2 * _WIDTH, _WIDTH)
        self.gather = nn.ModuleList(nn.Linear(len(taps) * _WIDTH, _WIDTH) for taps in TAPS)
        self.merge = nn.ModuleList(nn.Linear(_WIDTH, _WIDTH) for _ in TAPS)
        self.output = nn.Linear(_WIDTH, 2 + len(KINDS))

    def forward(self, measures: Tensor) -> Tensor:
        hidden = self.embed(self.input(measures).relu())
        for taps, gather, merge in zip(TAPS, self.gather, self.merge, strict=True):
            count = hidden.shape[1] - taps[-1] + taps[0]
            tapped = [hidden.narrow(1, tap - taps[0], count) for tap in taps]
            hidden = tapped[taps.index(0)] + merge(gather(torch.cat(tapped, 2)).relu())
        scores: Tensor = self.output(hidden.relu())
        return scores


def _loss(scores: Tensor, targets: Tensor) -> Tensor:
    known = (targets[..., :2] != UNKNOWN) * torch.tensor([4.0, 1.0])
    # A short transition counts as much as a long one, though it has fewer ticks.
    known[..., 1] *= torch.where(targets[..., 3] == UNKNOWN, 1, (16 / targets[..., 3]).sqrt().clamp(0.6, 2.5))
    found = functional.binary_cross_entropy_with_logits(
        scores[..., :2], targets[..., :2].clamp(0).float(), known
    )
    kinds = targets[..., 2].flatten().long()
    named = functional.cross_entropy(
        scores[..., 2:].flatten(0, 1), kinds, ignore_index=UNKNOWN, reduction="sum"
    )
    return found + 0.1 * named / len(kinds)


def fold_scaling(layer: nn.Linear, mean: Tensor, deviation: Tensor) -> None:
    """Make a layer that was fitted on standardised values take them as they are."""
    with torch.no_grad():
        layer.weight.div_(deviation)
        layer.bias.sub_(layer.weight @ mean)


def as_arrays(module: nn.Module, name: str) -> dict[str, Floats]:
    return {f"{name}.{key}": value.numpy() for key, value in module.state_dict().items()}


def fit_proposer(folds: list[dict[str, list[Example]]], steps: int, seed: int) -> dict[str, Floats]:
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    margins = ((LOOK_BACK, LOOK_AHEAD), (0, 0))
    padded_measures, padded_targets, chances = [], [], []
    for source, share in _SHARES.items():
        examples = [example for fold in folds for example in fold[source]]
        padded_measures += [np.pad(example.measures, margins, "edge") for example in examples]
        padded_targets += [np.pad(example.targets, margins, constant_values=UNKNOWN) for example in examples]
        # Long, quiet videos must not crowd out the others.
        weights = np.concatenate([np.full(len(m), len(m) ** -0.4) for m in padded_measures[-len(examples) :]])
        chances.append(share * weights / weights.sum())
    measures, targets = (torch.from_numpy(np.vstack(rows)) for rows in (padded_measures, padded_targets))
    deviation, mean = torch.std_mean(measures[::7].float(), 0)
    deviation += 1e-3
    span = torch.arange(LOOK_BACK + _SCORED + LOOK_AHEAD)
    middles = random.choice(len(measures), (steps, _BATCH, 1), p=np.concatenate(chances))

    model = Proposer(measures.shape[1])
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.1)
    for batch in torch.from_numpy(middles):
        rows = (batch + span - len(span) // 2) % len(measures)
        # Leaving measures out at random keeps the model from leaning on a few.
        kept = (torch.rand(_BATCH, 1, len(mean)) > 0.05) / deviation / 0.95
        scores = model((functional.embedding(rows, measures) - mean) * kept)
        optimiser.zero_grad()
        _loss(scores, targets[rows[:, LOOK_BACK:-LOOK_AHEAD]]).backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(model.parameters(), 0.5, foreach=True)
        optimiser.step()
        schedule.step()
    fold_scaling(model.input, mean, deviation)
    return as_arrays(model, "proposer")
