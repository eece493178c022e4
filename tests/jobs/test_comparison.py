"""The verdict's statistics, beside scipy's."""

import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from tunery_core.comparison import compare_paired


def costs(pairs):
    rng = np.random.default_rng(pairs)
    default = rng.lognormal(size=pairs)
    return default, default * rng.lognormal(-0.6 / pairs**0.5, 0.3, size=pairs)


def sign_flips(gains):
    options = {"permutation_type": "samples", "alternative": "greater", "n_resamples": 20_000, "rng": 1}
    return min(1, 2 * stats.permutation_test((gains,), np.mean, **options).pvalue)


@pytest.mark.parametrize("pairs", [2, 6, 10, 11, 40])
def test_the_p_value_is_that_of_flipping_signs(pairs):
    default, best = costs(pairs)
    error = 1e-12 if pairs <= 10 else 0.04
    assert compare_paired(default, best).p_value == pytest.approx(sign_flips(default - best), abs=error)


def test_ties_count_against_a_gain():
    default, best = np.array([0.3, 0.1, 0.2, 1, 1]), np.array([0.1, 0.3, 0.2, 0.8, 0.8])
    assert compare_paired(default, best).p_value == pytest.approx(sign_flips(default - best))


@pytest.mark.parametrize("pairs", [8, 40, 1500])
def test_the_interval_is_the_paired_percentile_bootstrap(pairs):
    def ratio(default, best, axis):
        return default.mean(axis) / best.mean(axis)

    expected = stats.bootstrap(costs(pairs), ratio, n_resamples=4000, paired=True, method="percentile", rng=1)
    assert compare_paired(*costs(pairs)).interval == pytest.approx(expected.confidence_interval, rel=0.02)


def test_a_verdict_does_not_wait_for_scipy():
    program = "import sys, tunery_core.comparison as c; c.compare_paired([2, 3], [1, 1]); print(*sys.modules)"
    assert "scipy" not in subprocess.check_output([sys.executable, "-c", program], text=True).split()
