"""The clustering ensemble of Chang et al. (2008), section 4. doi:10.1155/2008/860743"""

import cv2
import numpy as np
from numpy.typing import NDArray

from otio_shots.values import Floats

RUNS = 10
_UNTIL_STILL = (cv2.TERM_CRITERIA_MAX_ITER | cv2.TERM_CRITERIA_EPS, 30, 0.0)


def k_means(points: Floats, clusters: int, random: np.random.Generator) -> NDArray[np.int32]:
    """Return labels from one run that starts, as in the paper, from frames chosen at random."""
    centres = points[random.choice(len(points), clusters, replace=False)]
    nearest = ((centres**2).sum(1) - 2 * points @ centres.T).argmin(1).astype(np.int32)
    # Giving the start keeps OpenCV's global random state out of the result.
    labels = cv2.kmeans(points, clusters, nearest[:, None], _UNTIL_STILL, 1, cv2.KMEANS_USE_INITIAL_LABELS)[1]
    return np.asarray(labels, np.int32).ravel()


def co_association(points: Floats, clusters: list[int], seed: int = 0) -> Floats:
    """Return, for each pair of points, the share of runs that put them together. One run for each k."""
    random = np.random.default_rng(seed)
    runs = np.array([k_means(points, min(k, len(points)), random) for k in clusters])
    together = (runs[:, :, None] == runs[:, None, :]).mean(0, dtype=np.float32)
    return np.asarray(together)


def cspa(together: Floats, clusters: int, *, in_order: bool = False) -> NDArray[np.intp]:
    """Partition a co-association matrix, by average link. `in_order` allows only runs of frames.

    Notes
    -----
    Strehl and Ghosh's CSPA cuts the graph with METIS, which wants parts of equal size. Shots are not.
    """
    from sklearn.cluster import AgglomerativeClustering  # Takes a second, and only this method needs it.

    neighbours = np.eye(len(together), k=1) if in_order else None
    clustering = AgglomerativeClustering(
        clusters, linkage="average", metric="manhattan", connectivity=neighbours
    )
    return np.asarray(clustering.fit_predict(together))
