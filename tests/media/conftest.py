from functools import cache

import pytest

from tests.media.kinds import KINDS, make_film


@pytest.fixture(scope="session")
def film(tmp_path_factory):
    return make_film(tmp_path_factory.mktemp("film"))


@pytest.fixture(scope="session")
def saved(film):
    """Gives the film as the kind of that name. Tests must not change the file."""
    return cache(lambda name: KINDS[name].make(film, film.parent))
