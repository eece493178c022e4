from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import spearmanr

from benchmarks.measured_runs import running_times, tour_lengths
from tests.support.commands import shared
from tests.support.recorded import CAPPED, CRASHED, SOLVED, SPACE, TIMEOUT, recorded, true_log_cost
from tunery_core.errors import InputError
from tunery_core.forest.evaluation import average_ranks, rank_correlation
from tunery_core.forest.importance import ablation_path, main_effects
from tunery_core.forest.model import PRESETS, TUNED, PerformanceModel
from tunery_core.run_table import Runs
from tunery_core.simulation import load_model, simulated_scenario
from tunery_core.space import Space
from tunery_proto.jobs import Features

QUICK = replace(TUNED, trees=60)
UNSEEN = SPACE.sample(np.random.default_rng(9), 200)


def fit(runs, **options):
    return PerformanceModel.fit(SPACE, runs, QUICK, **options)


def agreement(model):
    return rank_correlation(model.scores(UNSEEN), true_log_cost(UNSEEN))


def test_scores_are_mean_log_times():
    scores, variances = fit(recorded(300)).scores_and_variances(UNSEEN)
    assert np.abs(scores - true_log_cost(UNSEEN) - 1.25).mean() < 0.1
    assert (variances > 0).all()
    assert agreement(PerformanceModel.fit(SPACE, recorded(300), PRESETS["default"])) > 0.9


def test_hard_instances_that_only_good_configurations_met_do_not_count_against_them():
    runs = recorded(200, instances=12)
    truth = true_log_cost(runs.vectors)
    raced = runs.only((runs.instances < 2) | (truth < np.quantile(truth, 0.2))[runs.configurations])
    model = fit(raced)
    assert model.levels - model.levels[0] == pytest.approx(np.arange(12) / 2, abs=0.05)
    assert agreement(model) > 0.95


def test_qualities_may_have_any_scale_and_sign_on_each_instance():
    runs = replace(recorded(), objective="quality")
    scales, shifts = 2.0 ** np.array([-10, 0, 20, 3, 0, 8]), np.array([0, -1e3, 1e9, 0, 5, -1e6])
    moved = replace(runs, costs=runs.costs * scales[runs.instances] + shifts[runs.instances])
    assert fit(moved).scores(UNSEEN) == pytest.approx(fit(runs).scores(UNSEEN), abs=0.02)
    model = fit(moved)
    assert agreement(model) > 0.9
    means = np.bincount(moved.configurations, moved.costs) / 6
    assert np.median(np.abs(model.typical_costs(model.scores(runs.vectors)) - means)) < 0.2 * means.std()


def test_a_capped_run_is_a_bound_and_no_measurement():
    runs = recorded(200)
    capped = (true_log_cost(runs.vectors)[runs.configurations] > 1) & (runs.instances > 0)
    cut = replace(runs, costs=np.where(capped, 0.01, runs.costs), statuses=np.where(capped, CAPPED, SOLVED))
    assert agreement(fit(cut)) > 0.75
    assert agreement(fit(replace(cut, statuses=runs.statuses))) < 0


def test_a_failed_run_is_worse_than_any_quality():
    runs = replace(recorded(200), objective="quality")
    crashes = runs.vectors[runs.configurations, 1] == 1
    model = fit(
        replace(
            runs, costs=np.where(crashes, np.inf, runs.costs), statuses=np.where(crashes, CRASHED, SOLVED)
        )
    )
    scores, fast = model.scores(UNSEEN), UNSEEN[:, 1] == 1
    assert scores[fast].min() > scores[~fast].max()


def test_features_tell_which_configuration_suits_an_instance_without_runs():
    runs = recorded(60, instances=20)
    kinds = np.arange(20) % 2
    x = runs.vectors[runs.configurations, 0]
    runs = replace(runs, costs=np.exp(np.where(kinds[runs.instances], 3 * x, 4 - 3 * x)))
    rng = np.random.default_rng(0)
    rows = [(*(kind * 5 + rng.normal(size=9)), 1.0, None, None if kind else 3.0) for kind in kinds]
    model = fit(
        runs.only(runs.instances < 18), features=Features(names=tuple("abcdefghijkl"), rows=tuple(rows))
    )
    assert rank_correlation(model.over(np.array([19])).scores(UNSEEN), UNSEEN[:, 0]) > 0.8
    assert rank_correlation(model.over(np.array([18])).scores(UNSEEN), UNSEEN[:, 0]) < -0.8


@pytest.mark.parametrize("objective", ["runtime", "quality"])
@pytest.mark.parametrize(
    ("count", "status", "cost"),
    [(1, SOLVED, 3), (480, SOLVED, 3), (480, SOLVED, 0), (480, TIMEOUT, 100), (480, CRASHED, np.inf)],
)
def test_runs_that_tell_nothing_give_equal_finite_scores(objective, count, status, cost):
    runs = recorded().only(slice(count))
    model = fit(
        replace(runs, statuses=np.full(count, status), costs=np.full(count, float(cost)), objective=objective)
    )
    scores = model.scores(UNSEEN)
    assert np.isfinite(scores).all() and np.ptp(scores) < 1e-9
    assert not main_effects(model).any()
    if 0 < cost < np.inf:
        assert model.typical_costs(scores) == pytest.approx(cost)


def test_no_runs_and_bad_weights_are_refused():
    with pytest.raises(InputError, match="no runs"):
        fit(recorded().only(slice(0)))
    with pytest.raises(InputError, match="weights"):
        fit(recorded(), weights=np.full(480, -1))


def test_a_category_without_runs_scores_among_the_others():
    runs = recorded()
    scores = fit(runs.only(runs.vectors[runs.configurations, 1] != 2)).scores(UNSEEN)
    odd = UNSEEN[:, 1] == 2
    assert scores[~odd].min() <= scores[odd].mean() <= scores[~odd].max()


def test_average_ranks_share_ties_and_skip_bounds():
    table = np.array(
        [
            (0, 0, SOLVED, 1),
            (1, 0, SOLVED, 2),
            (2, 0, SOLVED, 2),
            (3, 0, CAPPED, 0),
            (0, 1, SOLVED, 9),
            (0, 1, SOLVED, 1),
            (1, 1, SOLVED, 4),
            (3, 2, SOLVED, 1),
        ]
    )
    ranks = average_ranks(Runs(UNSEEN[:4], *table.T[:3], table[:, 3].astype(float), 3))
    assert ranks == pytest.approx([(1 / 6 + 3 / 4) / 2, (2 / 3 + 1 / 4) / 2, 2 / 3, np.nan], nan_ok=True)


def test_rank_correlation_is_spearmans():
    first, second = np.random.default_rng(0).integers(8, size=(2, 50)).astype(float)
    assert rank_correlation(first, second) == pytest.approx(spearmanr(first, second).statistic)
    assert rank_correlation(first, np.ones(50)) is None


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_importance_finds_the_planted_parameters(seed):
    landscape = {
        "seed": seed,
        "parameters": 40,
        "important": 4,
        "conditional": 0,
        "interactions": 0,
        "train": 10,
    }
    scenario = simulated_scenario(landscape, Path())
    space, rng = Space(scenario.space), np.random.default_rng(seed)
    solver = load_model(scenario.target, space)
    vectors, instances = space.sample(rng, 2000), rng.integers(10, size=2000)
    costs = [
        solver.run(vector, scenario.train[place].name, 1).seconds
        for vector, place in zip(vectors, instances, strict=True)
    ]
    runs = Runs(vectors, np.arange(2000), instances, np.full(2000, SOLVED), np.array(costs), 10)
    effects = main_effects(PerformanceModel.fit(space, runs, QUICK))
    assert {space.names[index] for index in np.argsort(-effects)[:4]} == set(solver.important)
    assert 0.3 < effects.sum() <= 1


def test_ablation_changes_a_parent_with_its_child_and_avoids_what_is_forbidden():
    model = fit(recorded(300))
    end = SPACE.vector({"x": 0.6, "mode": "fast", "depth": 2, "seed": "1"})
    path = ablation_path(model, SPACE.default, end)
    assert [step.changed for step in path] == [(), ("mode", "depth"), ("x",), ("seed",)]
    assert path[0].cost > path[1].cost > path[2].cost
    detour = ablation_path(model, SPACE.vector({"seed": "1"}), SPACE.vector({"mode": "odd"}))
    assert [step.changed for step in detour] == [(), ("seed",), ("mode",)]


@pytest.mark.parametrize(("name", "least"), [("runtimes/kissat_ibm", 0.6), ("acotsp", 0.85)])
def test_it_ranks_real_configurations(name, least):
    space, runs = (tour_lengths if name == "acotsp" else running_times)(shared(f"data/{name}"))
    known = runs.configurations % 3 > 0
    model = PerformanceModel.fit(space, runs.only(known & (runs.instances < 60)))
    assert rank_correlation(model.scores(runs.vectors), average_ranks(runs.only(~known))) > least
