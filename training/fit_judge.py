"""Fitting the judge, and setting its threshold."""

from collections.abc import Collection

import numpy as np
import torch
from scipy.optimize import brentq
from scipy.special import expit
from torch import Tensor, nn
from torch.nn import functional

from otio_shots.shots.judge import weigh
from otio_shots.values import Floats
from training.cases import Case
from training.fit_proposer import as_arrays, fold_scaling

BENCHES = ("cut_judge", "gradual_judge")
_WEIGHTS = {"labelled": 2.0, "excerpts": 1.0, "synthetic": 1.0}
_MEMBERS, _WIDTH, _STEPS, _BATCH = 8, 24, 600, 256


class Judge(nn.Module):
    """Several small networks, fitted apart. Their mean is `otio_shots.shots.judge.weigh`."""

    def __init__(self, values: int):
        super().__init__()
        self.input, self.direct = nn.Linear(values, _MEMBERS * _WIDTH), nn.Linear(values, 1)
        self.output = nn.Linear(_MEMBERS * _WIDTH, 1)

    def forward(self, evidence: Tensor) -> Tensor:
        shares = functional.dropout(self.input(evidence).relu(), 0.1) * self.output.weight
        logits: Tensor = _MEMBERS * shares.view(-1, _MEMBERS, _WIDTH).sum(2) + self.direct(evidence)
        return logits + self.output.bias


def _rows(cases: list[Case], without: Collection[str] = ()) -> Floats:
    return np.array([np.concatenate([v * (k not in without) for k, v in c.evidence.items()]) for c in cases])


def _fit_bench(bench: str, folds: list[dict[str, list[Case]]], without: Collection[str]) -> dict[str, Floats]:
    weighted = [
        (c, w) for fold in folds for name, w in _WEIGHTS.items() for c in fold[name] if c.bench == bench
    ]
    evidence = torch.from_numpy(_rows([case for case, _ in weighted], without))
    truth = torch.tensor([[float(case.real)] * _MEMBERS for case, _ in weighted])
    deviation, mean = torch.std_mean(evidence, 0)
    deviation = deviation.where(deviation > 1e-4, torch.inf)
    evidence = (evidence - mean) / deviation
    chances = torch.tensor([weight for _, weight in weighted])

    model = Judge(len(mean))
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.3, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=_STEPS, pct_start=0.1)
    for batch in torch.multinomial(chances, _STEPS * _BATCH, replacement=True).view(_STEPS, _BATCH):
        logits = model(evidence[batch] + 0.2 * torch.randn(_BATCH, len(mean)))
        optimiser.zero_grad()
        functional.binary_cross_entropy_with_logits(logits, truth[batch]).backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
    fold_scaling(model.input, mean, deviation)
    fold_scaling(model.direct, mean, deviation)
    return as_arrays(model, bench)


def _calibration(bench: str, folds: list[dict[str, list[Case]]], without: Collection[str]) -> float:
    """Return the shift that makes confidences add up, on real video that each judge has not seen.

    Synthetic programmes hold far more transitions than real ones, and would make it too eager.
    """
    logits, real = [], 0
    for fold in folds:
        if cases := [case for case in fold["labelled"] if case.bench == bench]:
            weights = _fit_bench(bench, [other for other in folds if other is not fold], without)
            logits += list(weigh(weights, bench, _rows(cases)))
            real += sum(case.real for case in cases)
    # The last term holds the shift near 0 where there are few cases.
    return float(brentq(lambda shift: expit(np.array(logits) + shift).sum() - real + shift, -30, 30))


def fit_judge(
    folds: list[dict[str, list[Case]]], seed: int, without: Collection[str] = ()
) -> dict[str, Floats]:
    """`without` names sources of evidence to ignore."""
    torch.manual_seed(seed)
    weights: dict[str, Floats] = {}
    for bench in BENCHES:
        weights |= _fit_bench(bench, folds, without)
        weights[f"{bench}.direct.bias"] += _calibration(bench, folds, without)
    return weights
