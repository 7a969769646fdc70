"""Damage the tests' own videos or timelines in seeded ways, and run `detect` or `export` on each.

python -m benchmarks.damaged videos|timelines [--ways 2000] [--first 0] [--each]

A way passes if the command writes files that read back, or refuses in one line and writes nothing. A crash
or a hang ends the run with a traceback; the last seed printed on standard error is the one at fault.
"""

import argparse
import faulthandler
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.exports import damage as timelines
from tests.media import damage as videos

HANG_SECONDS = 60
SUBJECTS = {"videos": videos, "timelines": timelines}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subject", choices=SUBJECTS)
    parser.add_argument("--ways", type=int, default=2000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--each", action="store_true", help="print the outcome of each way")
    arguments = parser.parse_args()
    faulthandler.enable()
    subject, outcomes = SUBJECTS[arguments.subject], Counter(faults=0)
    with tempfile.TemporaryDirectory() as scratch:
        files = subject.originals(Path(scratch))
        for seed in range(arguments.first, arguments.first + arguments.ways):
            print(f"seed {seed}", end="\r", file=sys.stderr)
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            try:
                outcomes[outcome := subject.try_damaged(files, seed, Path(scratch))] += 1
            except Exception as error:
                outcomes["faults"] += 1
                print(f"seed {seed}: {error!r:.300}", flush=True)
            else:
                if arguments.each:
                    print(f"seed {seed}: {outcome}", flush=True)
    print(f"{arguments.ways} ways: " + "; ".join(f"{count} {name}" for name, count in outcomes.items()))
    sys.exit(bool(outcomes["faults"]))
