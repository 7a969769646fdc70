"""Matching found boundaries with labelled ones, one to one."""

from collections.abc import Iterable
from typing import NamedTuple

from training.footage import Span

_CUT_SLACK, _GRADUAL_SLACK = 1, 2


class Errors(NamedTuple):
    missed: list[Span]
    false: list[int]


def accepted_frames(span: Span) -> range:
    """Return the frames on which a boundary counts as finding this one."""
    slack = {"cut": _CUT_SLACK, "ignored": 0}.get(span.kind, _GRADUAL_SLACK)
    return range(span.start - slack, span.end + slack + (span.kind != "ignored"))


def find_errors(spans: Iterable[Span], found: Iterable[int]) -> Errors:
    """Exact cuts choose first, then other cuts, then gradual transitions. A fade may claim two."""
    unclaimed = set(found)
    missed = []
    for span in sorted(spans, key=lambda s: (s.kind == "ignored", s.kind != "cut", s.start not in unclaimed)):
        near = sorted(unclaimed.intersection(accepted_frames(span)), key=lambda f: abs(f - span.start))
        unclaimed.difference_update(near[: {"fade": 2, "ignored": None}.get(span.kind, 1)])
        if not near and span.kind != "ignored":
            missed.append(span)
    return Errors(missed, sorted(unclaimed))
