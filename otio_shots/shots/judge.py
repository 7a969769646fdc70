"""The judge: a small network that weighs the proposer's word against a closer look."""

from collections.abc import Mapping

import numpy as np

from otio_shots.features.window import Window
from otio_shots.shots.evidence import gather_evidence
from otio_shots.shots.proposals import Proposal
from otio_shots.shots.proposer import dense
from otio_shots.values import Floats

# The closer look costs as much as forty frames, and overturns no cut that is this sure.
_SURE_CUT = 6.0


def is_in_doubt(proposal: Proposal) -> bool:
    return proposal.kind != "cut" or proposal.logit < _SURE_CUT


def bench_of(proposal: Proposal) -> str:
    """Cuts and gradual transitions have a network each."""
    return "cut_judge" if proposal.kind == "cut" else "gradual_judge"


def weigh(weights: Mapping[str, Floats], bench: str, evidence: Floats) -> Floats:
    """Return a logit for each row of evidence."""
    hidden = np.maximum(dense(weights, f"{bench}.input", evidence), 0)
    return (dense(weights, f"{bench}.direct", evidence) + dense(weights, f"{bench}.output", hidden))[..., 0]


def judge(weights: Mapping[str, Floats], window: Window, proposal: Proposal) -> float:
    """Return the logit that the proposal is a boundary."""
    if not is_in_doubt(proposal):
        return proposal.logit
    evidence = np.concatenate(list(gather_evidence(window, proposal).values()))
    return float(weigh(weights, bench_of(proposal), evidence))
