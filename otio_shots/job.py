"""One video from start to finish: check the outputs, analyse, write."""

from dataclasses import dataclass
from pathlib import Path

import opentimelineio as otio

from otio_shots.options import Options
from otio_shots.outputs import BLANK_SEAL, check_writable, write_file
from otio_shots.pipeline import Progress, analyse_file
from otio_shots.timeline.build import KEY, to_timeline
from otio_shots.values import Damage


@dataclass(frozen=True, kw_only=True)
class Job:
    """`replace_any` is set where the user named the outputs or forced them."""

    video: Path
    outputs: tuple[Path, ...]
    options: Options
    replace_any: bool = False


@dataclass(frozen=True, kw_only=True)
class Outcome:
    shots: int
    sequences: int
    written: tuple[Path, ...]
    damage: tuple[Damage, ...]


def _check_outputs(job: Job) -> None:
    for output in job.outputs:
        check_writable(output, replace_any=job.replace_any, source=job.video)


def run_job(job: Job, progress: Progress | None = None) -> Outcome:
    """Do the job, or raise an `OtioShotsError` with nothing written."""
    if job.video.exists():
        _check_outputs(job)
    detection = analyse_file(job.video, job.options, progress)
    timeline = to_timeline(detection)
    timeline.metadata[KEY]["seal"] = BLANK_SEAL
    # Again, because someone may have saved an edit during a long analysis.
    _check_outputs(job)
    for output in job.outputs:
        write_file(output, otio.core.serialize_json_to_string(timeline, indent=2).encode())
    return Outcome(
        shots=len(detection.shots),
        sequences=len(detection.sequences),
        written=job.outputs,
        damage=detection.damage,
    )
