"""Run `detect` on two Dask workers on loopback, kill one midway, then run `watch`; compare with local runs.

python -m benchmarks.cluster [--files 60]
"""

import argparse
import json
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from distributed import Client

from tests.commands import environment, files_in, start, wait_until
from tests.videos import encode, shots


@contextmanager
def dask(folder, *arguments):
    command = [sys.executable, "-m", "dask", *map(str, arguments), "--host", "127.0.0.1", "--no-dashboard"]
    # The status pages listen even with no dashboard, and by default on every interface.
    command += ["--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen(command, env=environment(), cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def scheduler(folder):
    """Yield the process and its address."""

    def address():
        with suppress(OSError, ValueError):
            return json.loads((folder / "scheduler.json").read_text())["address"]

    with dask(folder, "scheduler", "--port", 0, "--scheduler-file", "scheduler.json") as process:
        yield process, wait_until(address)


def run(folder, files):
    """Return what went wrong."""
    for name in ("videos", "workers"):
        (folder / name).mkdir()
    for number in range(files):
        encode(folder / "videos" / f"{number}.mp4", shots(20 + number, 30, 25), preset="ultrafast")
    problems = []

    def command(verb, output_dir, *more):
        # Relative names, which mean something else to the workers.
        return start(verb, "videos", "--output-dir", output_dir, "--quiet", *more, cwd=folder)

    def finish(process):
        messages = process.communicate()[1]
        if messages or process.returncode:
            problems.append(f"{process.args} exited {process.returncode}: {messages}")

    finish(command("detect", "local"))
    with ExitStack() as stack:
        home = folder / "workers"
        _, address = stack.enter_context(scheduler(home))
        worker = ("worker", address, "--no-nanny", "--nthreads", 1, "--local-directory", home)
        workers = {name: stack.enter_context(dask(home, *worker, "--name", name)) for name in "ab"}
        client = stack.enter_context(Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        names = {at: facts["name"] for at, facts in client.scheduler_info()["workers"].items()}
        batch = command("detect", "detect", "--scheduler", address)
        wait_until(lambda: len(list(folder.glob("detect/*.otio"))) >= files // 4)
        # The one that is killed has a job in hand.
        busy = wait_until(lambda: [at for at, tasks in client.processing().items() if tasks])
        workers[names[busy[0]]].kill()
        finish(batch)
        finish(
            command("watch", "watch", "--once", "--settle", 0, "--state", "state.db", "--scheduler", address)
        )

    local, *others = (
        {name: (folder / way / name).read_bytes() for name in files_in(folder / way)}
        for way in ("local", "detect", "watch")
    )
    if len(local) != files:
        problems.append(f"{len(local)} local timelines of {files}")
    for way, written in zip(("detect", "watch"), others, strict=True):
        problems += [
            f"{way}: {name} differs" for name in local | written if local.get(name) != written.get(name)
        ]
    return problems


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=60)
    files = parser.parse_args().files
    with tempfile.TemporaryDirectory() as scratch:
        problems = run(Path(scratch).resolve(), files)
    print(*problems, f"{files} files: {len(problems)} problems", sep="\n")
    sys.exit(bool(problems))
