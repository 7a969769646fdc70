"""Quick forms of the benchmarks, with no limit on time or memory."""

import shutil
from concurrent.futures import ThreadPoolExecutor

from benchmarks import stream_latency, stream_soak
from tests.commands import shot_starts
from tests.stream.reading import detected


def test_real_time_senders_give_the_boundaries_of_detect(film, tmp_path):
    video = shutil.copy(film, tmp_path / "film.mp4")
    detection = detected(video)
    with ThreadPoolExecutor(4) as pool:
        results = pool.map(lambda way: stream_latency.measure(way, video, detection, 1), stream_latency.WAYS)
    for way, figures in zip(stream_latency.WAYS, results, strict=True):
        assert (figures["boundaries equal those of detect"], figures["cuts timed"]) == (True, 2), way


def test_a_short_soak(film, tmp_path):
    loop = stream_soak.one_loop([film], tmp_path)
    figures = stream_soak.soak(loop, 0.01, output=tmp_path / "soak.otio")
    assert (figures["exit"], figures["cuts"], len(shot_starts(tmp_path / "soak.otio"))) == (0, 23, 24)
