"""From the result of a job to what the watcher remembers of it."""

from contextlib import suppress

from otio_shots.batch.attempt import Failure, Result
from otio_shots.job import Job
from otio_shots.outputs import is_our_unedited_output
from otio_shots.watcher.places import Stamp
from otio_shots.watcher.state import Record


def verdict(job: Job, stamp: Stamp, result: Result) -> Record:
    if not isinstance(result, Failure):
        if result.damage:
            return Record(
                stamp, "damaged", "; ".join(dict.fromkeys(damage.reason for damage in result.damage))
            )
        return Record(stamp, "done")
    # A cluster names the video by its absolute path.
    cause = result.reason.removeprefix(f"{job.video}: ").removeprefix(f"{job.video.absolute()}: ")
    if not result.passing:
        return Record(stamp, "failed", cause)
    for output in job.outputs:
        with suppress(OSError):
            if output.is_file() and not is_our_unedited_output(output):
                return Record(stamp, "failed", f"{output}: was edited or is not ours, so it is kept")
    return Record(stamp, "pending", cause)
