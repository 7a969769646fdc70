from dataclasses import replace
from fractions import Fraction
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otio_shots.sequences.grouping import group
from otio_shots.timeline.cutlist import SequenceMark, from_detection
from otio_shots.timeline.regroup import regroup
from otio_shots.values import Detection, Media, Shot

some_distances = st.lists(st.sampled_from([inf, 5.0]) | st.floats(0.1, 99), max_size=12)


def cut_list(distances, threshold=50, origin=0):
    """Shots of ten frames. A distance of 0 makes a black one."""
    shots = tuple(
        Shot(origin + 10 * n, origin + 10 * n + 10, None, not distance, distance)
        for n, distance in enumerate([inf, *distances])
    )
    media = Media("a.mp4", Fraction(25), shots[-1].end, 64, 36)
    return from_detection(Detection(media, shots, group(shots, threshold), threshold))


def starts(cuts):
    return [sequence.start for sequence in cuts.sequences]


@given(some_distances, st.floats(0, 100), st.integers(0, 99))
def test_a_threshold_gives_what_detection_would_have(distances, threshold, origin):
    assert regroup(cut_list(distances, 50, origin), threshold=threshold) == cut_list(
        distances, threshold, origin
    )


@given(some_distances, st.integers(1, 15))
def test_a_count_is_met_by_the_firmest_boundaries_even_where_they_tie(distances, count):
    cuts = regroup(cut_list(distances), count=count)
    chosen = sorted((distances[start // 10 - 1] for start in starts(cuts)[1:]), reverse=True)
    assert chosen == sorted(distances, reverse=True)[: count - 1]
    assert [sequence.end for sequence in cuts.sequences] == [*starts(cuts)[1:], cuts.frames]
    assert cuts.sequence_threshold < inf


def test_a_count_stores_the_threshold_that_gives_it():
    cuts = regroup(cut_list([10, 40, 20, 30]), count=3)
    assert starts(cuts) == [0, 20, 40]
    assert regroup(cuts, threshold=cuts.sequence_threshold) == cuts


def test_black_never_starts_a_sequence():
    assert starts(regroup(cut_list([0, 10]), count=3)) == [0, 20]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ({"threshold": 0}, [0, 10, 30, 40, 50]),
        ({"threshold": 99}, [0, 10, 40]),
        ({"count": 1}, [0, 10, 40]),
        ({"count": 4}, [0, 10, 40, 50]),
    ],
)
def test_what_was_done_by_hand_survives(rule, expected):
    cuts = cut_list([10, 90, 20, 60, 70])
    marks = (
        SequenceMark(0, 10, "Titles", name_by_hand=True),
        SequenceMark(10, 40, "Sequence 2", boundary_by_hand=True),
        SequenceMark(40, 50, "Harbour", name_by_hand=True),
        SequenceMark(50, 60, "Sequence 4"),
    )
    clips = tuple(replace(clip, joined_by_hand=clip.start == 20) for clip in cuts.clips)
    cuts = regroup(regroup(replace(cuts, clips=clips, sequences=marks), threshold=15), **rule)
    assert starts(cuts) == expected
    names = {0: "Titles", 40: "Harbour"}
    assert [mark.name for mark in cuts.sequences] == [
        names.get(start, f"Sequence {number}") for number, start in enumerate(expected, 1)
    ]


@pytest.mark.parametrize(
    "rule", [{}, {"count": 0}, {"threshold": -1}, {"threshold": float("nan")}, {"count": 2, "threshold": 5}]
)
def test_a_bad_rule_is_refused(rule):
    with pytest.raises(ValueError, match="either a threshold"):
        regroup(cut_list([10]), **rule)


def test_a_timeline_without_distances_is_refused():
    with pytest.raises(ValueError, match="no breaking distances"):
        regroup(replace(cut_list([10]), sequence_threshold=None), count=2)
