"""The default method, on programmes of known shots."""

import tracemalloc
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from otio_shots.options import METHOD_SIGNATURES, Options
from otio_shots.sequences.chances import chances
from otio_shots.sequences.keyframes import KeyframeSampler, pictures_of
from otio_shots.sequences.provisional import ProvisionalSequences
from otio_shots.sequences.sequencer import Sequencer
from otio_shots.sequences.settings import Settings
from otio_shots.values import Shot, Thumbnail
from tests.sequences.programmes import RATE, first_shots, picture, sequenced, shots_of


def dialogue(place, shots=12):
    return "".join(f"{place}{1 + shot % 2} " for shot in range(shots))


def test_each_dialogue_is_a_sequence():
    assert first_shots(sequenced(dialogue("r") + dialogue("b", 20) + dialogue("g", 8))) == [0, 12, 32]


def test_a_long_dialogue_is_one_sequence_with_two_setups():
    lengths = np.ceil(np.random.default_rng(0).lognormal(4.3, 0.7, 200)).astype(int)
    sequencer = sequenced(dialogue("r", 200), lengths)
    assert first_shots(sequencer) == [0]
    assert [shot.setup for shot in sequencer.shots()] == [1, 2] * 100


def test_a_cutaway_is_no_sequence():
    assert first_shots(sequenced(dialogue("r") + "g1 " + dialogue("r") + dialogue("b"))) == [0, 25]


def test_a_return_to_a_place_is_a_new_sequence_with_the_old_setups():
    sequencer = sequenced(dialogue("r") + dialogue("b", 20) + dialogue("r"))
    assert first_shots(sequencer) == [0, 12, 32]
    assert [shot.setup for shot in sequencer.shots()[30:34]] == [3, 4, 1, 2]


def test_black_is_evidence_and_belongs_to_the_sequence_before_it():
    before, after = "r1 r2 r3 r4 r5 r6 ", "r7 r8 r9 r10 r11 r12"
    plain, parted = sequenced(before + after).shots(), sequenced(before + "- " + after).shots()
    assert parted[7].breaking_distance > 2 * plain[6].breaking_distance
    assert (parted[6].breaking_distance, parted[6].setup) == (0, None)


def test_a_threshold_that_is_asked_for_changes_no_distance():
    script = dialogue("r") + dialogue("b")
    asked = sequenced(script, sequence_threshold=99)
    assert (asked.threshold(), first_shots(asked)) == (99, [0])
    assert asked.shots() == sequenced(script).shots()


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from(["-", "r1", "r2", "b1", "k1"]), st.sampled_from([1, 50, 10**6])),
        min_size=1,
        max_size=30,
    ),
    st.sampled_from(list(METHOD_SIGNATURES)),
)
def test_any_programme_is_tiled_and_no_sequence_opens_on_black(shots, method):
    names, lengths = zip(*shots, strict=True)
    sequencer = Sequencer(RATE, Settings.of(Options(sequence_method=method)))
    provisional, announced = ProvisionalSequences(sequencer, 0), []
    for shot in shots_of(" ".join(names), lengths):
        sequencer.add(*shot)
        announced += provisional.advance()
    announced += provisional.finish(sum(lengths))
    assert [sequence.start for sequence in announced] == [0, *(sequence.end for sequence in announced[:-1])]
    assert all(sequence.start < sequence.end for sequence in announced)
    assert all(shot.breaking_distance >= 0 for shot in sequencer.shots())
    assert all(names[shot] != "-" for shot in first_shots(sequencer)[1:])


def test_sequences_are_announced_while_shots_still_come():
    sequencer = Sequencer(RATE, Settings.of(Options()))
    provisional, announced = ProvisionalSequences(sequencer, 0), []
    for shot in shots_of(dialogue("r", 100) + dialogue("b", 20) + dialogue("g", 20)):
        sequencer.add(*shot)
        announced += provisional.advance()
    assert [sequence.end // 75 for sequence in announced] == [100, 120]


@pytest.mark.parametrize("seed", range(3))
def test_the_chances_are_those_of_listing_every_division(seed):
    random = np.random.default_rng(seed)
    log_odds, seconds = random.normal(0, 2, 8), random.uniform(1, 15, 9)
    divisions, likelihoods = np.array(list(product([False, True], repeat=8))), []
    for opens in divisions:
        lengths = [seconds[a:b].sum() for a, b in pairwise([0, *(opens.nonzero()[0] + 1), 9])]
        likelihoods.append(np.exp(log_odds[opens].sum()) * np.prod(np.minimum(lengths, 20) ** 2 / 20**2))
    expected = np.average(divisions, 0, likelihoods)
    assert chances(log_odds, seconds, usual=20, brevity=2) == pytest.approx(expected)


def test_no_signature_is_kept_beyond_the_window():
    sequencer, held = Sequencer(RATE, Settings.of(Options())), []
    tracemalloc.start()
    for number, shot in enumerate(shots_of(dialogue("r", 601))):
        sequencer.add(*shot)
        if number in (200, 600):
            held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert (held[1] - held[0]) / 400 < 1000 < picture("r1").nbytes


@pytest.mark.parametrize(
    "frames",
    [range(240), range(0, 240, 8), [*range(30), *range(30, 240, 24)], [*range(0, 200, 24), *range(200, 240)]],
    ids=["all", "thinned", "dense at first", "dense at last"],
)
def test_keyframes_spread_over_the_shot_whichever_frames_are_seen(frames):
    sampler = KeyframeSampler()
    for frame in frames:
        sampler.push(Thumbnail(frame, np.full((72, 128, 3), 15 + frame, np.uint8)))
        sampler.settle(frame)
    chosen = pictures_of(sampler.close(Shot(0, 240), None))[:, 0, 0, 0] - 15
    assert (chosen // 80).tolist() == [0, 1, 2]
