import pytest
from hypothesis import settings

from friends_who_tell.app import german

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def network():
    return german.network()


@pytest.fixture(scope="session")
def site():
    """Every file of the built site, by its path."""
    from friends_who_tell.app.publish.build import build

    return build()
