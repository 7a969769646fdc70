"""From a source to its events, its recording and its timeline."""

import threading
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from typing import IO

from otio_shots.errors import InputError, OptionError, OutputError
from otio_shots.exports.formats import check_installed, format_of
from otio_shots.exports.options import ExportOptions
from otio_shots.live import events
from otio_shots.live.events import Event, Notice
from otio_shots.live.intake import Arrival, Intake, Opened
from otio_shots.live.keeper import Keeper
from otio_shots.live.reporter import Reporter
from otio_shots.media.streams.record import Recorder, check_recordable
from otio_shots.media.streams.sources import PipeSource, SourceLike, source_of
from otio_shots.options import Options
from otio_shots.outputs import check_writable
from otio_shots.values import Detection, Thumbnail


class Run:
    """Nothing is opened until the first of `events` is asked for. `stream` describes the arguments."""

    def __init__(
        self,
        source: SourceLike,
        options: Options,
        *,
        outputs: tuple[Path, ...],
        export: ExportOptions,
        record: Path | IO[bytes] | None,
        timeout: float | None,
        reconnect: float,
        force: bool,
    ):
        if timeout is not None and not timeout > 0:
            raise OptionError(f"timeout cannot be {timeout!r}: give seconds above 0")
        if not reconnect >= 0:
            raise OptionError(f"reconnect cannot be {reconnect!r}: give seconds, 0 or more")
        self._options, self._stopping = replace(options, every_frame=True), threading.Event()
        self._source = source_of(source, timeout, self._stopping, options.rate)
        self.name, self.location = self._source.name, self._source.location
        for output in outputs:
            check_installed(format_of(output), output)
            check_writable(output, replace_any=True, source=Path(self.location))
        if isinstance(record, Path):
            check_recordable(record, Path(self.location), force=force)
        self._recorder = Recorder(record) if record else None
        if self._recorder and not isinstance(record, Path) and isinstance(self._source, PipeSource):
            self._source.pipe.tee, self._recorder = self._recorder.pass_on, None
        self._intake = Intake(self._source, self._options, self._recorder, reconnect, self._stopping)
        self._keeper = Keeper(outputs, export, force=force)
        if self._keeper.pages and not (isinstance(record, Path) or Path(self.location).is_file()):
            raise OptionError(f"{self._keeper.pages[0]}: a review page needs a recording for its pictures")
        self._reporter: Reporter | None = None
        self.events = self._run()

    def stop(self) -> None:
        self._stopping.set()

    def close(self) -> None:
        self.stop()
        self.events.close()

    def detection(self) -> Detection:
        if self._reporter is None or self._reporter.end == self._reporter.start:
            raise InputError(f"{self.name}: no frame has been analysed")
        return self._reporter.detection()

    def _run(self) -> Generator[Event]:
        self._intake.start()
        try:
            while (batch := self._intake.batch()) is not None:
                yield from self._analyse(batch)
        except GeneratorExit, KeyboardInterrupt, SystemExit:
            self.stop()
            while (batch := self._intake.batch()) is not None:
                self._analyse(batch)
            self._finish()
            raise
        else:
            yield from self._finish()
            self._raise_error()
        finally:
            self._intake.close()

    def _analyse(self, batch: list[Arrival]) -> list[Event]:
        told: list[Event] = []
        newest = next((arrival for arrival in reversed(batch) if isinstance(arrival, Thumbnail)), None)
        for arrival in batch:
            if isinstance(arrival, Opened):
                self._reporter = Reporter(arrival.media, self._options, arrival.start)
                told.append(self._reporter.note(events.started(arrival.start, self.name, arrival.media)))
            elif self._reporter is None:
                continue
            elif isinstance(arrival, Thumbnail):
                told += self._reporter.push(arrival, more=arrival is not newest)
            else:
                told.append(self._reporter.note(arrival))
        reporter = self._reporter
        if reporter and reporter.end > reporter.start:
            told += self._warnings(reporter, self._keeper.refresh(reporter.end, reporter.detection))
        return told

    def _warnings(self, reporter: Reporter, messages: list[str]) -> list[Event]:
        return [reporter.note(Notice("warning", reporter.end, {"message": message})) for message in messages]

    def _finish(self) -> list[Event]:
        intake, reporter = self._intake, self._reporter
        if reporter is None or reporter.end == reporter.start:
            return []
        stopped = self._stopping.is_set() or isinstance(intake.error, BrokenPipeError)
        reason = "stopped" if stopped else "failed" if intake.error else "lost" if intake.failure else "ended"
        end, frames, damage = intake.ending()
        reporter.media = replace(reporter.media, frames=frames)
        told = [*map(reporter.note, damage), *reporter.finish(end, reason)]
        return [*told[:-1], *self._warnings(reporter, self._keeper.complete(reporter.detection)), told[-1]]

    def _raise_error(self) -> None:
        error, reporter = self._intake.error, self._reporter
        # A stop may come before there is anything to read, and a reader may leave when it has enough.
        stopped = self._stopping.is_set()
        if isinstance(error, BrokenPipeError) or (stopped and reporter is None):
            return
        if error and (not stopped or isinstance(error, OutputError)):
            raise error
        if reporter is None or reporter.end == reporter.start:
            raise InputError(f"{self.name}: {self._intake.failure or 'no frame of its video can be decoded'}")
