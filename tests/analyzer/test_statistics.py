from itertools import combinations, permutations
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tunery_analyzer.portfolio import marginal_contributions, portfolio_scores, shapley_values
from tunery_analyzer.protocol import rank_probabilities, selection_probabilities, weighted_median
from tunery_analyzer.statistics import correlation, mann_whitney, rank_test, wilcoxon
from tunery_analyzer.studies.features import clusters
from tunery_proto.jobs import Features

SEEDS = st.integers(0, 2**32 - 1)


@given(SEEDS, st.integers(1, 6), st.integers(1, 5))
def test_shapley_values_and_marginal_contributions_match_brute_force(seed, scenarios, members):
    scores = np.random.default_rng(seed).random((scenarios, members)).round(1)

    def worth(group):
        return scores[:, list(group)].max(axis=1, initial=0).sum()

    orders = list(permutations(range(members)))
    added = np.zeros(members)
    for order in orders:
        for place, member in enumerate(order):
            added[member] += worth(order[: place + 1]) - worth(order[:place])
    assert shapley_values(scores) == pytest.approx(added / len(orders))
    everyone = set(range(members))
    lost = [worth(everyone) - worth(everyone - {member}) for member in range(members)]
    assert marginal_contributions(scores) == pytest.approx(lost)


def test_losses_missing_results_and_unimproved_scenarios_score_nothing():
    costs = np.array([[2, 6, 20, np.nan], [11, 10, 12, 10], [np.nan] * 4])
    assert portfolio_scores(costs, np.full(3, 10.0)).tolist() == [[1, 0.5, 0, 0], [0] * 4, [0] * 4]


def test_the_protocol_has_the_published_probabilities():
    chances = rank_probabilities(24, 8)
    assert chances[:5] == pytest.approx([0.333333, 0.231884, 0.158103, 0.105402, 0.068511], abs=1e-6)
    assert chances == pytest.approx([8 / (24 - i) * comb(24 - i, 8) / comb(24, 8) for i in range(24)])


@given(st.lists(st.sampled_from([1.0, 2.0, 3.0, np.inf]), min_size=1, max_size=7), st.integers(1, 8))
def test_the_protocol_matches_every_possible_sample_also_with_ties(costs, sample):
    draws = list(combinations(range(len(costs)), min(sample, len(costs))))
    kept = np.zeros(len(costs))
    for draw in draws:
        winners = [run for run in draw if costs[run] == min(costs[other] for other in draw)]
        kept[winners] += 1 / len(winners)
    assert selection_probabilities(np.array(costs), sample) == pytest.approx(kept / len(draws))


@given(st.lists(st.tuples(st.integers(-5, 5), st.integers(0, 3)), min_size=1).filter(lambda rows: rows[0][1]))
def test_a_weighted_median_is_the_median_of_repeated_values(rows):
    values, weights = np.array(rows).T
    assert weighted_median(values, weights) == np.median(np.repeat(values, weights))


def test_two_contenders_get_the_exact_sign_test():
    test = rank_test(np.array([[1.0, 2.0]] * 7 + [[2.0, 1.0], [3.0, 3.0]]))
    assert (test.statistic, test.p_value) == (4.5, pytest.approx(18 / 256))
    assert not test.differ(0, 1)


def test_a_few_scenarios_never_carry_a_claim():
    test = rank_test(np.array([[0.0] + [1.0] * 11] * 2))
    assert test.p_value < 0.05
    assert not test.significant


def test_mann_whitney_is_scipys_and_declines_samples_that_are_too_small():
    rng = np.random.default_rng(1)
    pairs = [(rng.random(size), rng.random(size) + 0.3) for size in (3, 5, 5, 24)]
    pairs += [(np.array([1.0, 1, 2, 3, 4]), np.arange(5.0)), (np.ones(6), np.ones(6))]
    expected = [np.nan, *(stats.mannwhitneyu(*pair).pvalue for pair in pairs[1:-1]), 1]
    assert mann_whitney(pairs) == pytest.approx(expected, nan_ok=True)


def test_wilcoxon_gives_a_direction_and_declines_five_pairs():
    costs = np.arange(1.0, 21)
    assert wilcoxon(costs, 2 * costs) == (pytest.approx(1.907e-06, rel=1e-3), True)
    assert wilcoxon(costs, costs) == (1, False)
    assert wilcoxon(costs[:5], 2 * costs[:5]) is None


def test_a_constant_has_no_correlation():
    assert correlation(np.arange(4.0), np.full(4, 0.1)) is None
    assert correlation(np.array([1, 2, 3, np.nan]), np.array([6.0, 4, 2, 9])) == pytest.approx(-1)


@pytest.mark.parametrize("planted", [2, 3, 5])
def test_planted_clusters_are_counted(planted):
    rng = np.random.default_rng(0)
    points = np.eye(planted)[np.arange(90) % planted] * 1000 + rng.normal(0, 30, (90, planted))
    rows = [(*row, 7.0, None) for row in points.tolist()]
    assert clusters(Features(names=tuple("abcdefg"[: planted + 2]), rows=rows)) == planted
