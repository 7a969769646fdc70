"""One video from start to finish: check the outputs, analyse, write."""

from dataclasses import dataclass, field
from pathlib import Path

from otio_shots.exports.formats import check_installed, format_of
from otio_shots.exports.options import ExportOptions
from otio_shots.exports.write import write
from otio_shots.options import Options
from otio_shots.outputs import check_writable
from otio_shots.pipeline import Progress, analyse_file
from otio_shots.values import Damage


@dataclass(frozen=True, kw_only=True)
class Job:
    """`replace_any` is set where the user named the outputs. `force` also covers the parts of a long EDL."""

    video: Path
    outputs: tuple[Path, ...]
    options: Options
    export: ExportOptions = field(default_factory=ExportOptions)
    replace_any: bool = False
    force: bool = False


@dataclass(frozen=True, kw_only=True)
class Outcome:
    shots: int
    sequences: int
    written: tuple[Path, ...]
    damage: tuple[Damage, ...]
    warnings: tuple[str, ...] = ()


def _check_outputs(job: Job) -> None:
    for output in job.outputs:
        check_installed(format_of(output), output)
        check_writable(output, replace_any=job.replace_any or job.force, source=job.video)


def run_job(job: Job, progress: Progress | None = None) -> Outcome:
    """Do the job, or raise an `OtioShotsError` with nothing written."""
    if job.video.exists():
        _check_outputs(job)
    detection = analyse_file(job.video, job.options, progress)
    # This checks again, because someone may have saved an edit during a long analysis.
    written = write(detection, job.outputs, job.export, replace_any=job.replace_any, force=job.force)
    return Outcome(
        shots=len(detection.shots),
        sequences=len(detection.sequences),
        written=written.paths,
        damage=detection.damage,
        warnings=written.warnings,
    )
