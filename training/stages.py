"""The costly stages of training. Each is made once, and then read from the cache."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from otio_shots.values import Floats
from training.cache import cached, fingerprint
from training.cases import Case, to_cases
from training.dataset import from_programmes
from training.examples import Example, to_example
from training.fit_proposer import fit_proposer
from training.footage import Video

_EDITING = ("footage", "dataset", "pictures", "disturbances", "transitions", "looks", "programmes")
_EXAMPLE_CODE = ("otio_shots/features/*", *(f"training/{name}" for name in (*_EDITING, "examples")))
_PROPOSER_CODE = (*_EXAMPLE_CODE, "otio_shots/shots/proposer", "training/fit_proposer")
_CASE_CODE = (
    *_PROPOSER_CODE,
    *(f"otio_shots/shots/{name}" for name in ("proposals", "trained", "judge", "*evidence", "ensemble")),
    "training/cases",
)


@dataclass(frozen=True)
class Stages:
    """`folds` holds the videos to learn from, and `programmes` is how many to cut from each fold."""

    folds: list[list[Video]]
    programmes: int
    steps: int
    seed: int
    cache: Path

    def _path(self, stage: str, fold: int | None, code: tuple[str, ...], *settings: int) -> Path:
        digest = fingerprint((self.folds, self.programmes, self.seed, settings), *code)
        return self.cache / f"{stage}-{fold}-{digest}.pickle"

    def examples(self, fold: int) -> dict[str, list[Example]]:
        make = partial(from_programmes, to_example, self.folds[fold], self.programmes, [self.seed, fold, 0])
        return cached(self._path("examples", fold, _EXAMPLE_CODE), make)

    def proposer(self, held_out: int | None) -> dict[str, Floats]:
        def make() -> dict[str, Floats]:
            examples = [self.examples(fold) for fold in range(len(self.folds)) if fold != held_out]
            return fit_proposer(examples, self.steps, self.seed)

        return cached(self._path("proposer", held_out, _PROPOSER_CODE, self.steps), make)

    def cases(self, fold: int) -> dict[str, list[Case]]:
        """The judge must learn how a proposer errs on video that it has not seen."""

        def make() -> dict[str, list[Case]]:
            convert = partial(to_cases, proposer=self.proposer(fold))
            found = from_programmes(convert, self.folds[fold], self.programmes * 2 // 3, [self.seed, fold, 1])
            return {source: [case for cases in lists for case in cases] for source, lists in found.items()}

        return cached(self._path("cases", fold, _CASE_CODE, self.steps), make)
