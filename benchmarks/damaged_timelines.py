"""Damage our `.otio`, `.json` and `.csv` in seeded ways, and export each to every format.

python -m benchmarks.damaged_timelines [--ways 1000] [--first 0]

A way passes if `export` writes files that read back, or refuses in one line and writes nothing. A crash or
a hang ends the run with a traceback; the last seed printed on standard error is the one at fault.
"""

import argparse
import faulthandler
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.exports.damage import originals, try_damaged

HANG_SECONDS = 60

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ways", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    arguments = parser.parse_args()
    faulthandler.enable()
    outcomes = Counter(written=0, refused=0, faults=0)
    with tempfile.TemporaryDirectory() as scratch:
        files = originals(Path(scratch))
        for seed in range(arguments.first, arguments.first + arguments.ways):
            print(f"seed {seed}", end="\r", file=sys.stderr)
            faulthandler.dump_traceback_later(HANG_SECONDS, exit=True)
            try:
                outcomes[try_damaged(files, seed, Path(scratch))] += 1
            except Exception as error:
                outcomes["faults"] += 1
                print(f"seed {seed}: {error!r:.300}")
    print(f"{arguments.ways} ways: " + ", ".join(f"{count} {name}" for name, count in outcomes.items()))
    sys.exit(bool(outcomes["faults"]))
