"""Pending videos, each waiting to have been still for long enough, or for its next try."""

import time
from collections.abc import Container
from typing import NamedTuple

from otio_shots.watcher.places import Places, Stamp
from otio_shots.watcher.writers import being_written

_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 2, 300


class Ticket(NamedTuple):
    stamp: Stamp
    due: float
    retry_seconds: float = _FIRST_RETRY_SECONDS


class Waiting:
    """Times are from our own clock, since a file server's may be wrong."""

    def __init__(self, places: Places, settle_seconds: float):
        self._places, self._settle_seconds = places, settle_seconds
        self.tickets: dict[str, Ticket] = {}

    def add(self, name: str, stamp: Stamp) -> None:
        """Start the wait, unless this version of the video is waiting already."""
        if name not in self.tickets or self.tickets[name].stamp != stamp:
            self.tickets[name] = Ticket(stamp, time.monotonic() + self._settle_seconds)

    def retry(self, name: str, ticket: Ticket) -> None:
        longer = min(2 * ticket.retry_seconds, _LONGEST_RETRY_SECONDS)
        self.tickets[name] = Ticket(ticket.stamp, time.monotonic() + ticket.retry_seconds, longer)

    def take_due(self, unclosed: Container[str]) -> tuple[dict[str, Ticket], list[str]]:
        """Return the videos that are whole, and the names of those that are still arriving."""
        now = time.monotonic()
        due = {name: ticket for name, ticket in self.tickets.items() if ticket.due <= now}
        # Asked first: a writer that ends between the two checks has then changed the stamp.
        written = being_written(self._places.folder, due, unclosed)
        whole = {}
        for name, ticket in due.items():
            del self.tickets[name]
            if name not in written and self._places.stamp(name) == ticket.stamp:
                whole[name] = ticket
        return whole, [name for name in due if name not in whole]
