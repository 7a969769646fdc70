"""One video from start to finish: check the outputs, analyse, write.

A process that only hands out jobs imports this too, so the decoder and the writers load when one is run.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from otio_shots.errors import InputError
from otio_shots.exports.formats import check_installed, format_of
from otio_shots.exports.options import ExportOptions
from otio_shots.options import Options
from otio_shots.outputs import check_writable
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


def other_video_of(output: Path, video: Path) -> str | None:
    """Return the video that `output` describes, if that is another one and is still there.

    Camera cards repeat their names, so two runs with one output folder can choose the same output.
    Only the formats that we read back can tell.
    """
    with suppress(OSError, InputError):
        # Beside its video, a timeline that names another place was copied here along with it.
        if not output.is_file() or output.parent.samefile(video.parent):
            return None
        # This spares parsing each timeline of an archive that is resumed.
        if b'"%s"' % os.fsencode(video.absolute()) in output.read_bytes():
            return None
        from otio_shots.exports.load import load_cut_list

        described = load_cut_list(output).clips[0].media.path
        return None if video.samefile(described) else described
    return None


def _check_outputs(job: Job) -> None:
    for output in job.outputs:
        check_installed(format_of(output), output)
        if not (job.replace_any or job.force) and (other := other_video_of(output, job.video)):
            raise InputError(f"{job.video}: {output} is the timeline of {other}; use another --output-dir")
        check_writable(output, replace_any=job.replace_any or job.force, source=job.video)


def run_job(job: Job, progress: Callable[[int, int], None] | None = None) -> Outcome:
    """Do the job, or raise an `OtioShotsError` with nothing written."""
    from otio_shots.exports.write import write
    from otio_shots.pipeline import analyse_file

    if os.path.exists(job.video):  # noqa: PTH110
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
