"""Generated landscapes have the traits that their settings ask for."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tunery_core.errors import InputError
from tunery_core.simulation import load_model, simulated_scenario
from tunery_core.space import Space


class World:
    def __init__(self, **keys):
        self.scenario = simulated_scenario(keys, Path())
        self.space = Space(self.scenario.space)
        self.model = load_model(self.scenario.target, self.space)
        self.instances = [instance.name for instance in self.scenario.train]

    def cost(self, vector, instances=None):
        return self.model.expected_cost(vector, instances or self.instances, self.scenario.cutoff, 10)

    def sample(self, count):
        return self.space.sample(np.random.default_rng(1), count)

    def slowdowns(self, vector, instances=None):
        medians = [
            [self.model.outlook(each, name).log_median for name in instances or self.instances]
            for each in (vector, self.space.default)
        ]
        return np.subtract(*medians)


def test_a_run_depends_only_on_its_arguments():
    first, second = World(seed=4, conditional=0.6), World(seed=4, conditional=0.6)
    vector = first.sample(1)[0]
    assert np.isnan(vector).any()
    other_nans = np.where(np.isnan(vector), -np.nan, vector)
    assert first.model.run(vector, "train-1", 7) == second.model.run(other_nans, "train-1", 7)
    assert first.model.run(vector, "train-1", 7) != first.model.run(vector, "train-1", 8)
    assert first.model.run(vector, "train-1", 7) != first.model.run(vector, "train-2", 7)


@pytest.mark.parametrize("objective", ["runtime", "quality"])
def test_the_expected_cost_is_the_mean_of_many_runs(objective):
    world = World(seed=5, noise=0.8, heavy_tail=0.1, objective=objective)
    cutoff = 4 * np.exp(world.model.outlook(world.space.default, "train-1").log_median)
    runs = [world.model.run(world.space.default, "train-1", seed) for seed in range(20_000)]
    costs = [run.quality or (run.seconds if run.seconds < cutoff else 10 * cutoff) for run in runs]
    expected = world.model.expected_cost(world.space.default, ["train-1"], cutoff, 10)
    assert abs(np.mean(costs) - expected) < 4 * np.std(costs) / np.sqrt(len(costs))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.fixed_dictionaries(
        {
            "seed": st.integers(0, 10**6),
            "parameters": st.integers(1, 40),
            "headroom": st.sampled_from([1, 5, 1000]),
            "fragility": st.sampled_from([1, 5, 1000]),
            "objective": st.sampled_from(["runtime", "quality"]),
        }
        | dict.fromkeys(
            ["categorical", "conditional", "interactions", "misleading", "heavy_tail", "noise"],
            st.sampled_from([0, 0.4, 1]),
        )
        | dict.fromkeys(["forbidden", "crash_regions", "timeout_regions"], st.sampled_from([0, 2, 20]))
        | {"families": st.sampled_from([1, 4]), "train": st.just(4)}
    )
)
def test_any_settings_give_a_solver_whose_default_works(keys):
    world = World(**keys)
    assert not any(world.model.run(world.space.default, name, 1).crashed for name in world.instances)
    assert np.isfinite(world.cost(world.space.default))
    for vector in world.sample(10):
        assert 0 < world.model.run(vector, "train-1", 1).seconds < np.inf
        assert world.cost(vector) > 0
        if keys["headroom"] == 1:
            assert world.cost(vector) >= world.cost(world.space.default) * (1 - 1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_most_configurations_are_worse_than_the_default_and_some_are_better(seed):
    world = World(seed=seed, train=10, fragility=10)
    ratios = np.array([world.cost(vector) for vector in world.sample(400)]) / world.cost(world.space.default)
    assert np.median(ratios) > 2
    assert ratios.min() < 0.8


def test_the_planted_parameters_are_the_ones_that_matter():
    world = World(seed=6, parameters=60, important=4, interactions=0, conditional=0, train=10)
    effects = {}
    for index, name in enumerate(world.space.names):
        vectors = np.tile(world.space.default, (20, 1))
        vectors[:, index] = world.sample(20)[:, index]
        effects[name] = np.ptp([world.slowdowns(vector).mean() for vector in vectors])
    assert set(sorted(effects, key=effects.get)[-4:]) == set(world.model.important)
    assert sum(effect == 0 for effect in effects.values()) >= 25


def test_interactions_make_gains_that_single_changes_do_not_foretell():
    def surprise(interactions):
        world = World(
            seed=7,
            parameters=6,
            important=6,
            conditional=0,
            headroom=20,
            interactions=interactions,
            fragility=1,
        )
        surprises = []
        for vector in world.sample(60):
            singles = np.where(np.eye(6, dtype=bool), vector, world.space.default)
            parts = sum(world.slowdowns(single, ["train-1"]) for single in singles)
            surprises.append(abs(world.slowdowns(vector, ["train-1"]) - parts))
        return np.mean(surprises)

    assert surprise(0.9) > 3 * surprise(0)


def test_cheap_instances_mislead_only_when_asked_to():
    def agreement(misleading):
        world = World(
            seed=8, parameters=8, important=6, headroom=20, fragility=1.5, misleading=misleading, train=40
        )
        by_time = sorted(world.instances, key=lambda name: world.cost(world.space.default, [name]))
        means = [
            [world.slowdowns(v, part).mean() for v in world.sample(80)]
            for part in (by_time[:8], by_time[-8:])
        ]
        return np.corrcoef(means)[0, 1]

    assert agreement(0) > 0.9
    assert agreement(1) < 0


def test_regions_crash_and_time_out():
    world = World(seed=9, crash_regions=3, timeout_regions=3, fragility=1)
    runs = [world.model.run(vector, "train-1", 1) for vector in world.sample(300)]
    assert 0.05 < np.mean([run.crashed for run in runs]) < 0.8
    assert 0.05 < np.mean([run.seconds > 100 * world.scenario.cutoff for run in runs]) < 0.8


def test_a_discretised_space_means_the_same_solver():
    world = World(seed=10)
    discrete = world.space.discretised()
    model = load_model(world.scenario.target, discrete)
    for vector in discrete.sample(np.random.default_rng(1), 10):
        same = world.space.vector(discrete.values(vector))
        assert model.run(vector, "test-1", 3).seconds == pytest.approx(
            world.model.run(same, "test-1", 3).seconds, rel=0.1
        )
        assert model.expected_cost(vector, world.instances, world.scenario.cutoff) == world.cost(same)


def test_a_space_that_the_solver_lacks_is_refused():
    with pytest.raises(InputError, match="reaches beyond"):
        load_model(World(parameters=3).scenario.target, World(parameters=9).space)


def test_a_misspelt_setting_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'parameters'"):
        World(paramters=5)
