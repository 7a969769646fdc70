"""How each video that is now in the folder stands. It changes nothing, and works beside a watcher."""

from collections.abc import Callable

from otio_shots.batch.folders import videos_in
from otio_shots.watcher.places import Places
from otio_shots.watcher.state import Record, State


def survey(places: Places, complain: Callable[[str], None]) -> dict[str, Record]:
    state = State(places)
    stamps = ((name, places.stamp(name)) for name in videos_in(places.folder, complain))
    return {name: state.get(name, stamp) for name, stamp in stamps if stamp}
