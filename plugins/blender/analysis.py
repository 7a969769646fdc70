"""One run of the otio-shots command, in the background."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

# `otio-shots plugin install` writes the full command into this line.
COMMAND = ["otio-shots"]
FORMAT_VERSION = 1


class AnalysisError(Exception):
    """The command could not be started, or gave no result."""


@dataclass(frozen=True)
class Request:
    """A video, and the seconds of it to look at. An `end` of None is the end of the file."""

    video: Path
    start: float
    end: float | None


@dataclass(frozen=True)
class Result:
    """Times count in `time_base` from the video's start. A sequence is a name, a start and an end."""

    rate: Fraction
    time_base: Fraction
    cuts: list[int]
    sequences: list[tuple[str, int, int]]
    warnings: list[str]


class Analysis:
    """The command's output goes to files, which can be read without a thread and never block it."""

    def __init__(self, request: Request, program: str, options: list[str]) -> None:
        self.video = request.video
        self._scratch = tempfile.TemporaryDirectory(prefix="otio-shots-", ignore_cleanup_errors=True)
        self._result, self._progress, self._messages = (
            Path(self._scratch.name, name) for name in ("shots.json", "progress", "messages")
        )
        command = [*([program] if program else COMMAND), "plugin", "analyse", "--"]
        command += [str(self.video), str(self._result), *options]
        command += ["--start", f"{request.start:.3f}"] if request.start else []
        command += ["--end", f"{request.end:.3f}"] if request.end else []
        try:
            with self._progress.open("wb") as progress, self._messages.open("wb") as messages:
                self._process = subprocess.Popen(
                    command,
                    stdin=subprocess.DEVNULL,
                    stdout=progress,
                    stderr=messages,
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
        except OSError as error:
            self._scratch.cleanup()
            raise AnalysisError(
                f"{command[0]}: cannot be started: {error.strerror}. "
                "Run 'otio-shots plugin install blender' again, or set Command in the add-on's preferences"
            ) from error

    def finished(self, wait: bool = False) -> bool:
        return (self._process.wait() if wait else self._process.poll()) is not None

    def share_done(self) -> float:
        whole_lines = self._progress.read_bytes().rsplit(b"\n", 2)[:-1]
        report = json.loads(whole_lines[-1]) if whole_lines else {"done": 0, "total": 1}
        return float(report["done"] / max(report["total"], 1))

    def result(self) -> Result:
        """Return what the finished command found. Damaged video gives a result with warnings."""
        lines = self._messages.read_text("utf-8", errors="replace").splitlines()
        said = [line.removeprefix("otio-shots: ") for line in lines if line.strip()]
        if not self._result.exists():
            silent = f"{self.video}: otio-shots gave no result (exit code {self._process.returncode})"
            raise AnalysisError(said[-1] if said else silent)
        found = json.loads(self._result.read_bytes())
        if found["version"] > FORMAT_VERSION:
            raise AnalysisError(
                f"otio-shots writes format version {found['version']}, which is newer than this add-on. "
                "Run 'otio-shots plugin install blender' again"
            )
        rate, time_base = Fraction(found["rate"]), Fraction(found["time_base"])
        return Result(rate, time_base, found["cuts"], found["sequences"], said)

    def close(self) -> None:
        """Stop the command if it still runs, and remove its files."""
        self._process.terminate()
        self._process.wait()
        self._scratch.cleanup()
