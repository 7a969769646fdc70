"""One watcher at a time: the others stand by, and one takes over when it ends, however it ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from otio_shots.batch.folders import walk
from otio_shots.batch.leftovers import remove_leftovers
from otio_shots.errors import OutputError
from otio_shots.watcher.places import Places
from otio_shots.watcher.state import State
from otio_shots.watcher.status import survey


def _acquired(lock: FileLock, places: Places, seconds: float) -> bool:
    try:
        lock.acquire(timeout=seconds, poll_interval=0.5)
    except Timeout:
        return False
    except OSError as error:
        raise OutputError(f"{places.state}: cannot be written: {(error.strerror or '').lower()}") from None
    return True


@contextmanager
def turn(places: Places, warn: Callable[[str], None], *, once: bool) -> Iterator[State | None]:
    """Yield the state when it is ours alone, or with `once` None if the other watcher does all the work."""
    lock = FileLock(f"{places.state}.lock")
    if not _acquired(lock, places, 0):
        # The state of another folder is refused now, rather than when its watcher ends.
        State(places)
        warn(f"{places.folder}: another watcher is at work; standing by")
        while not _acquired(lock, places, 1):
            if once and all(record.status != "pending" for record in survey(places, warn).values()):
                yield None
                return
    try:
        state = State(places)
        remove_leftovers(folder for folder, _ in walk(places.output_dir, lambda message: None))
        yield state
    finally:
        lock.release()
