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
    """Frames count from the start of the file. Each sequence is a name, a start and an exclusive end."""

    rate: Fraction
    cuts: list[int]
    sequences: list[tuple[str, int, int]]
    warning: str


class Analysis:
    """The command's output goes to files, which can be read without a thread and never block it."""

    def __init__(self, request: Request, program: str, options: list[str]) -> None:
        self.video = request.video
        self._scratch = tempfile.TemporaryDirectory(prefix="otio-shots-", ignore_cleanup_errors=True)
        self._result, self._progress, self._messages = (
            Path(self._scratch.name, name) for name in ("shots.json", "progress", "messages")
        )
        command = [*([program] if program else COMMAND), "detect", *options, "--quiet", "--progress", "json"]
        command += ["--start", f"{request.start:.3f}"] if request.start else []
        command += ["--end", f"{request.end:.3f}"] if request.end else []
        try:
            with self._progress.open("wb") as progress, self._messages.open("wb") as messages:
                self._process = subprocess.Popen(
                    [*command, "-o", str(self._result), "--", str(self.video)],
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
        whole_lines = self._progress.read_bytes().split(b"\n")[:-1]
        report = json.loads(whole_lines[-1]) if whole_lines else {"done": 0, "total": 1}
        return float(report["done"] / max(report["total"], 1))

    def result(self) -> Result:
        """Return what the finished command found. Damaged video gives a result with a warning."""
        lines = self._messages.read_text("utf-8", errors="replace").strip().splitlines()
        said = lines[-1].removeprefix("otio-shots: ") if lines else ""
        if not self._result.exists():
            code = self._process.returncode
            raise AnalysisError(said or f"{self.video}: otio-shots gave no result (exit code {code})")
        found = json.loads(self._result.read_bytes())
        if found["version"] > FORMAT_VERSION:
            raise AnalysisError(
                f"otio-shots writes format version {found['version']}, which is newer than this add-on. "
                "Run 'otio-shots plugin install blender' again"
            )
        return Result(
            rate=Fraction(found["rate"]),
            cuts=[shot["start"] for shot in found["shots"][1:]],
            sequences=[(each["name"], each["start"], each["end"]) for each in found["sequences"]],
            warning=said,
        )

    def close(self) -> None:
        """Stop the command if it still runs, and remove its files."""
        self._process.terminate()
        self._process.wait()
        self._scratch.cleanup()
