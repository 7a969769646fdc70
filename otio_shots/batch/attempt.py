"""A job whose failure is a value, so that it can cross from one process or machine to another."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from otio_shots.errors import OtioShotsError, OutputError
from otio_shots.job import Job, Outcome, run_job

_PROGRESS_SECONDS = 0.2


class Frames(NamedTuple):
    done: int
    total: int


@dataclass(frozen=True)
class Failure:
    """`passing` is set where the video is not at fault, as with a full disk, so a later try may work."""

    reason: str
    passing: bool = False


type Result = Outcome | Failure
type Report = Callable[[Frames], None]


class _NotReadyError(OtioShotsError):
    pass


def _check_size(job: Job, size: int | None) -> None:
    if size is None:
        return
    try:
        # Opened, because Windows locks a file that is being copied.
        with job.video.open("rb") as video:
            if video.seek(0, 2) != size:
                raise _NotReadyError(f"{job.video}: changed while it was read")
    except OSError as error:
        raise _NotReadyError(f"{job.video}: {(error.strerror or str(error)).lower()}") from None


def attempt(job: Job, report: Report, size: int | None = None) -> Result:
    """Run the job, and report its progress a few times a second.

    With `size`, a video that has grown or cannot be opened is put off rather than half analysed.
    """
    reported_at, reported, latest = -math.inf, None, None

    def progress(done: int, total: int) -> None:
        nonlocal reported_at, reported, latest
        latest = Frames(done, total)
        if time.monotonic() - reported_at >= _PROGRESS_SECONDS:
            _check_size(job, size)
            reported_at, reported = time.monotonic(), latest
            report(latest)

    try:
        _check_size(job, size)
        outcome = run_job(job, progress)
    except OtioShotsError as error:
        return Failure(str(error), passing=isinstance(error, OutputError | _NotReadyError))
    if latest and reported != (last := Frames(latest.done, latest.done)):
        report(last)
    return outcome
