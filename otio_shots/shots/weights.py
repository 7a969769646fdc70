"""Loading the weights: plain arrays in a NumPy archive, never a pickle."""

import zipfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from otio_shots.errors import InputError
from otio_shots.values import Floats

SHIPPED = Path(__file__).with_name("weights.npz")
_MOST_BYTES = 16_000_000


def _read(path: Path) -> dict[str, Floats]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
            raise ValueError("too large")
    with np.load(path, allow_pickle=False) as arrays:
        return {name: arrays[name].astype(np.float32) for name in arrays.files}


@cache
def _shipped() -> dict[str, Floats]:
    return _read(SHIPPED)


def load_weights(path: Path | None) -> Mapping[str, Floats]:
    """Return the shipped weights, or those of a file that has the same layout."""
    if path is None:
        return _shipped()
    try:
        weights = _read(path)
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None
    except ValueError, AttributeError, EOFError, MemoryError, zipfile.BadZipFile:
        raise InputError(f"{path}: not a file of weights") from None
    layout = {name: array.shape for name, array in weights.items() if np.isfinite(array).all()}
    if layout != {name: array.shape for name, array in _shipped().items()}:
        raise InputError(f"{path}: these weights do not fit this version of otio-shots; train them again")
    return weights
