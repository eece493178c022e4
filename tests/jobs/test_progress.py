"""What a running job says of its incumbent."""

import pytest

from tests.support.by_hand import started
from tunery.progress import describe
from tunery_core.comparison import compare_paired
from tunery_scheduler.jobs.status import job_status


@pytest.mark.parametrize(
    ("pairs", "told"),
    [(2, "a configuration with 1 change"), (6, "20.00× as fast as the default on 6 training runs")],
)
def test_a_speed_up_is_not_shown_from_a_run_or_two(pairs, told):
    status = job_status(started())
    changes = {"best": status.default | {"x": 0.1}, "train": compare_paired([20] * pairs, [1] * pairs)}
    assert describe(status.model_copy(update=changes))[-1] == f"incumbent: {told}"
