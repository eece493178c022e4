"""The races' tests, against scipy.stats and worked examples."""

import numpy as np
import pytest
from scipy import stats

from tunery_scheduler.configurators.shared import significance

tables = pytest.mark.parametrize(
    ("pairs", "racers", "digits"), [(5, 3, 6), (5, 8, 0), (12, 4, 1), (30, 20, 6), (70, 3, 6)]
)


def table(pairs, racers, digits):
    """Few digits make ties."""
    rng = np.random.default_rng(pairs * racers)
    return (rng.normal(size=(pairs, racers)) + np.linspace(0, 1, racers)).round(digits)


@tables
def test_ranks_and_friedman_agree_with_scipy(pairs, racers, digits):
    costs = table(pairs, racers, digits)
    ranked = significance.ranks(costs)
    assert (ranked == stats.rankdata(costs, axis=1)).all()
    assert significance.friedman_p(ranked) == pytest.approx(stats.friedmanchisquare(*costs.T).pvalue)


@tables
def test_wilcoxon_agrees_with_scipy(pairs, racers, digits):
    costs = table(pairs, racers, digits)
    differences = (costs[:, 0] - costs[:, -1]).round(digits)
    method = "exact" if len(set(abs(differences)) - {0}) == pairs < 50 else "asymptotic"
    expected = stats.wilcoxon(differences, correction=True, method=method).pvalue
    assert significance.wilcoxon(differences)[0] == pytest.approx(expected)


@tables
def test_the_paired_t_test_agrees_with_scipy(pairs, racers, digits):
    costs = table(pairs, racers, digits + 1)
    expected = stats.ttest_rel(costs[:, 1:], costs[:, :1]).pvalue
    assert significance.paired_t_p(costs[:, 1:] - costs[:, :1]) == pytest.approx(expected)


@pytest.mark.parametrize(("pairs", "tolerance"), [(5, 1e-12), (9, 1e-12), (14, 0.04)])
def test_the_permutation_test_agrees_with_scipy_on_the_ratio_of_means(pairs, tolerance):
    one, other = np.exp(table(pairs, 2, 6)).T
    expected = stats.permutation_test(
        (one, other),
        lambda x, y, axis: x.mean(axis) / y.mean(axis),
        permutation_type="samples",
        alternative="less",
        n_resamples=np.inf,
    )
    assert significance.permutation_p(one - other) == pytest.approx(expected.pvalue, abs=tolerance)


def test_friedman_drops_those_beyond_the_critical_difference():
    # Rank sums 7, 8 and 15: T = 7.6, p = 0.022, and the difference may be 2.306 * sqrt(2 * 12 / 8) = 3.99.
    costs = np.array([[1, 2, 3], [2, 1, 3], [1, 2, 3], [2, 1, 3], [1, 2, 3]], dtype=float)
    assert significance.friedman_survivors(costs, 0.05).tolist() == [True, True, False]
    assert significance.friedman_survivors(costs, 0.01).all()
    assert significance.friedman_survivors(np.ones((5, 3)), 0.05).all()


@pytest.mark.parametrize(
    ("differences", "survivors"),
    [
        ([0, 0, 0, 0, 1], [False, True]),
        ([0, 0, 0, 0, 0], [True, False]),
        ([-1, 2, 3, 4, 5], [True, True]),
        ([-1, 2, 3, 4, 5, 6, 7], [False, True]),
        ([1, -2, -3, -4, -5, -6, -7], [True, False]),
    ],
)
def test_two_racers_are_compared_by_dominance_and_then_by_wilcoxon(differences, survivors):
    costs = np.column_stack([differences, np.zeros(len(differences))])
    assert significance.friedman_survivors(costs, 0.05).tolist() == survivors


def test_the_t_test_drops_the_significantly_worse_the_never_better_and_the_constant():
    best = np.array([1.0, 2, 3, 4, 5])
    offsets = np.array([[2, -1, 2, -1, 0], [2, 2, 2, 2, -0.1], [0, 0, 0, 0, 9]])
    costs = np.column_stack([best, *(best + offsets), np.full(5, 3.1), best])
    assert significance.t_test_survivors(costs, 0.05).tolist() == [True, True, False, False, False, True]
    # The third has p = 0.020, which five comparisons make 0.098.
    assert significance.t_test_survivors(costs, 0.05, "bonferroni")[2]


def test_holm_multiplies_step_by_step():
    adjusted = significance.corrected(np.array([0.04, 0.01, 0.03, 0.5]), "holm")
    assert adjusted == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_a_failure_ranks_behind_every_result_of_its_pair():
    costs = np.array([[-5e20, np.inf, -4e20], [np.inf, np.inf, np.inf], [1, 2, np.inf]])
    finite = significance.with_finite_failures(costs)
    assert np.isfinite(finite).all()
    assert significance.ranks(finite).tolist() == [[1, 3, 2], [2, 2, 2], [1, 2, 3]]
