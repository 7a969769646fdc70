"""The closer look overrules the cheap measures."""

import cv2
import numpy as np

import otio_shots
from otio_shots.shots import evidence, finder
from tests.videos import encode, shots, take


def test_the_ensemble_rejects_a_proposal_that_the_cheap_measures_accept(tmp_path, monkeypatch):
    """One frame is out of focus. The frames after it return to the cluster of those before."""
    frames = take(4, 80)
    frames[40] = cv2.blur(frames[40], (41, 41))
    video = encode(tmp_path / "focus.mkv", frames, codec="ffv1")

    def starts():
        return [shot.start for shot in otio_shots.detect(video).shots]

    assert starts() == [0]

    with monkeypatch.context() as cheap_measures_alone:
        cheap_measures_alone.setattr(finder, "judge", lambda weights, window, proposal: proposal.logit)
        assert 40 in starts()

    # With all other evidence as it was, only the ensemble's word stands between it and a cut.
    two_shots = np.stack([cv2.resize(f, (64, 36), interpolation=cv2.INTER_AREA) for f in shots(10, 10)])
    lasting_change = evidence.ensemble_evidence(two_shots)
    monkeypatch.setattr(evidence, "ensemble_evidence", lambda sides: lasting_change)
    assert 40 in starts()
