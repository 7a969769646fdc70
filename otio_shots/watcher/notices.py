"""The system's file events. They only say where to look: some are lost, and network shares send none."""

import os
import sys
import threading
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

from otio_shots.batch.folders import has_video_suffix, is_hidden

# A folder that is moved in brings one of these for each of its files. Our own reads bring none.
_WANTED: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileMovedEvent,
    events.FileClosedEvent,
    events.FileDeletedEvent,
    events.EventsLostEvent,
]


class Notices(events.FileSystemEventHandler):
    """Collects the names of videos that may have changed. `unclosed` were written to and not yet closed."""

    def __init__(self, folder: Path):
        self._folder = folder.resolve()
        self._observer = Observer()
        self._lock = threading.Lock()
        self._changed: set[str] = set()
        self._lost = False
        self.unclosed: set[str] = set()

    def start(self) -> None:
        self._observer.schedule(self, str(self._folder), recursive=True, event_filter=_WANTED)
        self._observer.start()

    def close(self) -> None:
        self._observer.stop()

    def take(self) -> set[str]:
        with self._lock:
            changed, self._changed = self._changed, set()
        return changed

    def take_loss(self) -> bool:
        """Tell whether the system has dropped events since the last call."""
        with self._lock:
            lost, self._lost = self._lost, False
        return lost

    def _video_name(self, path: str | bytes) -> str | None:
        path = os.fsdecode(path)
        if not has_video_suffix(path) or not Path(path).is_relative_to(self._folder):
            return None
        name = Path(path).relative_to(self._folder)
        return None if any(map(is_hidden, name.parts)) else name.as_posix()

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        names = set(filter(None, map(self._video_name, (event.src_path, event.dest_path))))
        with self._lock:
            self._changed |= names
            if isinstance(event, events.EventsLostEvent):
                self._lost = True
                self.unclosed.clear()
            # Only Linux reports the closing.
            elif isinstance(event, events.FileModifiedEvent) and sys.platform == "linux":
                self.unclosed |= names
            elif not isinstance(event, events.FileAttribEvent):
                self.unclosed -= names
