"""Results kept on disk for as long as their inputs, and the code that makes them, stay the same."""

import ast
import hashlib
import pickle
from collections.abc import Callable
from pathlib import Path

from otio_shots.outputs import replacing

_ROOT = Path(__file__).parent.parent


def fingerprint(recipe: object, *code: str) -> str:
    """Digest a value and the source files that the patterns match, whatever their layout and comments."""
    paths = sorted(path for pattern in code for path in _ROOT.glob(f"{pattern}.py"))
    trees = [ast.dump(ast.parse(path.read_bytes())) for path in paths]
    return hashlib.sha256(repr((recipe, trees)).encode()).hexdigest()[:16]


def cached[T](path: Path, make: Callable[[], T]) -> T:
    if not path.exists():
        with replacing(path) as temporary:
            temporary.write_bytes(pickle.dumps(make()))
    result: T = pickle.loads(path.read_bytes())
    return result
