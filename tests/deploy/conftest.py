import pytest

from deploy import chart
from tests.support.kubernetes import kubernetes  # noqa: F401
from tests.support.servers import conda_programs


@pytest.fixture
def render():
    conda_programs(chart.HELM)
    return chart.render
