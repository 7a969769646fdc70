"""Taking up a batch where it stopped."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from otio_shots.batch.leftovers import remove_leftovers
from otio_shots.job import Job, other_video_of


def _is_written(output: Path, job: Job) -> bool:
    return os.path.isfile(output) and (job.replace_any or not other_video_of(output, job.video))  # noqa: PTH113


def unfinished(jobs: Sequence[Job]) -> list[Job]:
    """Return the jobs with only their missing outputs, and remove what a killed run left of those."""
    left = []
    for job in jobs:
        if missing := tuple(output for output in job.outputs if not _is_written(output, job)):
            left.append(replace(job, outputs=missing))
    remove_leftovers({output.parent for job in left for output in job.outputs})
    return left
