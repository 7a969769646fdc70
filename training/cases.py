"""Proposals with their evidence and their truth: what the judge learns from."""

from collections.abc import Mapping
from typing import NamedTuple

from otio_shots.features.window import Window
from otio_shots.options import Options
from otio_shots.shots.evidence import gather_evidence
from otio_shots.shots.finder import BoundaryFinder
from otio_shots.shots.judge import bench_of, is_in_doubt
from otio_shots.shots.proposals import Proposal
from otio_shots.shots.trained import TrainedMethod
from otio_shots.values import Floats, Thumbnail
from training.footage import Span
from training.matching import accepted_frames
from training.programmes import Programme


class Case(NamedTuple):
    bench: str
    evidence: dict[str, Floats]
    real: bool


def _truth(spans: list[Span], cut: bool, start: int, middle: int, end: int) -> bool | None:
    """Return None where neither answer is plainly right."""
    touched = [span for span in spans if span.start <= end + 1 and start <= span.end + 1]
    if cut:
        if any(span.kind == "cut" and span.start == middle for span in touched):
            return True
        return None if any(span.kind != "cut" for span in touched) else False
    gradual = [span for span in touched if span.kind != "cut"]
    if any(span.kind != "ignored" and middle in accepted_frames(span) for span in gradual):
        return True
    return None if gradual or any(middle in accepted_frames(span) for span in touched) else False


def to_cases(programme: Programme, proposer: Mapping[str, Floats]) -> list[Case]:
    """Run the detector with a judge that takes notes and goes by the truth."""
    cases = []

    def method(options: Options, window: Window) -> TrainedMethod:
        def take_notes(proposal: Proposal) -> float:
            ticks = (proposal.start, (proposal.start + proposal.end) // 2, proposal.end)
            real = _truth(programme.spans, proposal.kind == "cut", *map(window.frame, ticks))
            if real is None or not is_in_doubt(proposal):
                return proposal.logit
            cases.append(Case(bench_of(proposal), gather_evidence(window, proposal), real))
            return 1 if real else -1

        return TrainedMethod(window, proposer, take_notes, options.sensitivity)

    finder = BoundaryFinder(programme.rate, Options(), method=method)
    for frame, image in enumerate(programme.clip):
        finder.push(Thumbnail(frame, image))
    finder.finish(len(programme.clip))
    return cases
