import pytest

from tests.support.runner import running


@pytest.fixture
def bench():
    with running() as bench:
        yield bench
