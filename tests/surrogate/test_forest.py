from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tunery_core.forest import compiled
from tunery_core.forest.censoring import impute
from tunery_core.forest.ensemble import Forest, ForestSettings, Inputs, TrainingSet

EXACT = ForestSettings(
    trees=1, sample_share=None, column_share=1, min_split=2, refined=None, per_instance=True
)


def inputs(rng, count, levels):
    levels = np.array(levels, np.int64)
    rows = rng.random((count, len(levels)))
    rows = np.where(levels > 0, np.floor(rows * levels), rows)
    return Inputs(np.where(rng.random(rows.shape) < 0.1, np.nan, rows), levels)


def training_set(rows, levels, responses, weights=None):
    pairs = np.column_stack([np.arange(len(rows)), np.zeros(len(rows), int)])
    return TrainingSet.of(
        Inputs(np.array(rows, float), np.array(levels)), Inputs.none(), pairs, responses, weights
    )


def fitted(rows, levels, responses, settings=EXACT, weights=None, **options):
    responses = np.array(responses, float)
    forest = Forest.grow(training_set(rows, levels, responses, weights), responses, settings, 1, **options)
    return forest.averaged().predict(np.array(rows, float)).mean(axis=0)


column_levels = st.sampled_from([0, 0, 1, 2, 5, 7, 8, 9, 300])


@given(
    st.lists(column_levels, min_size=1, max_size=20),
    st.lists(column_levels, max_size=5),
    st.sampled_from([1, 63, 64, 65, 1030]),
    st.sampled_from([0, 2, None]),
    st.booleans(),
    st.integers(0, 1000),
)
def test_bit_sets_give_the_mean_of_walking_every_pair(
    levels, instance_levels, count, refined, many_instances, seed
):
    rng = np.random.default_rng(seed)
    candidates, instances = (3, count) if many_instances else (count, 3)
    pairs = np.column_stack([rng.integers(30, size=200), rng.integers(instances, size=200)])
    responses = rng.normal(size=200)
    training = TrainingSet.of(
        inputs(rng, 30, levels), inputs(rng, instances, instance_levels), pairs, responses
    )
    settings = ForestSettings(trees=3, min_split=4, refined=refined, per_instance=seed % 2 == 0)
    forest = Forest.grow(training, responses, settings, seed)
    rows = inputs(rng, candidates, levels).rows
    every_pair = np.array(list(product(range(candidates), range(instances))))
    walked = forest.predict(forest.binning.encode(rows), every_pair).reshape(3, candidates, instances)
    assert np.allclose(forest.averaged().predict(rows), walked.mean(axis=2))
    assert np.allclose(forest.averaged(np.array([0])).predict(rows), walked[:, :, 0])


def test_the_seed_alone_decides_the_forest_on_any_number_of_threads():
    rng = np.random.default_rng(0)
    responses = rng.normal(size=(2, 300))
    training = training_set(*inputs(rng, 300, [0, 3, 12, 0]), responses[0])
    one, three, many, other = (
        Forest.grow(training, responses, ForestSettings(trees=10), seed, threads=threads)
        for seed, threads in [(1, 1), (1, 3), (1, 16), (2, 1)]
    )
    assert one.nodes.tobytes() == three.nodes.tobytes() == many.nodes.tobytes() != other.nodes.tobytes()
    assert one.values.tobytes() == three.values.tobytes() == many.values.tobytes()


@given(st.integers(0, 1000))
def test_a_stump_makes_the_split_that_brute_force_finds(seed):
    rng = np.random.default_rng(seed)
    rows = np.column_stack([rng.random(40), rng.integers(5, size=40)])
    responses, weights = rng.normal(size=40), rng.uniform(1, 3, size=40)
    splits = [rows[:, 0] <= value for value in rows[:, 0]]
    splits += [np.array(subset)[rows[:, 1].astype(int)] for subset in product([False, True], repeat=5)]
    errors = [
        sum(
            weights[side] @ (responses[side] - np.average(responses[side], weights=weights[side])) ** 2
            for side in (left, ~left)
        )
        for left in splits
        if left.any() and not left.all()
    ]
    predicted = fitted(rows, [0, 5], responses, replace(EXACT, max_depth=1), weights)
    assert weights @ (responses - predicted) ** 2 == pytest.approx(min(errors), rel=1e-4)


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-30, 0), (1e150, 0), (1, 1e9)])
def test_a_full_tree_repeats_responses_of_any_size(scale, shift):
    rng = np.random.default_rng(0)
    responses = rng.permutation(50) * scale + shift
    # These values crowd into one of the evenly spaced bins.
    assert fitted(rng.random((50, 1)) * 1e-6, [0], responses) == pytest.approx(responses, rel=1e-12, abs=0)


def test_leaves_can_average_other_values_and_keep_a_least_size():
    rows, responses = np.linspace(0, 1, 6)[:, None], [9, 0, 0, 0, 0, 0]
    assert fitted(rows, [0], responses, replace(EXACT, min_leaf=3)).tolist() == [3, 3, 3, 0, 0, 0]
    assert fitted(rows, [0], responses, leaf_values=np.arange(6.0)).tolist() == [0, 3, 3, 3, 3, 3]


def test_a_row_without_weight_is_ignored():
    predicted = fitted([[0.1], [0.1], [0.1]], [0], [1, 5, 100], weights=np.array([3, 1, 0]))
    assert predicted.tolist() == [2, 2, 2]


def test_the_top_rule_isolates_the_best_tenth_where_variance_would_isolate_the_worst():
    rows, responses = np.linspace(0, 1, 20)[:, None], [1, 1] + [2] * 16 + [50, 50]
    stump = replace(EXACT, max_depth=1)
    assert fitted(rows, [0], responses, stump)[[0, 2, 19]] == pytest.approx([34 / 18, 34 / 18, 50])
    assert fitted(rows, [0], responses, replace(stump, top_share=0.1))[[0, 2]] == pytest.approx([1, 132 / 18])


def test_imputed_values_lie_between_their_bound_and_the_ceiling():
    rng = np.random.default_rng(0)
    rows = rng.random((400, 1))
    truth = 4 * rows[:, 0] + 0.3 * rng.normal(size=400)
    bounded = rng.random(400) < 0.3
    responses = np.where(bounded, truth - 1, truth)
    guesses = impute(training_set(rows, [0], responses), responses, bounded, 3.5, ForestSettings(trees=10), 1)
    assert (guesses[:, ~bounded] == truth[~bounded]).all()
    assert (guesses >= responses).all() and (guesses[:, bounded] <= np.maximum(3.5, responses[bounded])).all()
    assert np.mean(guesses[:, bounded] - truth[bounded]) == pytest.approx(0, abs=0.15)


def double(number):
    return 2 * number


def test_compiled_code_is_saved_where_it_can_be_and_loaded_without_writing(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(
        compiled, "_cache_folders", lambda: [tmp_path / "file" / "unwritable", tmp_path / "cache"]
    )
    assert compiled.kernel(double)(2) == 4

    def refuse(*_, **__):
        raise OSError("Read-only file system")

    monkeypatch.setattr("tempfile.TemporaryFile", refuse)
    again = compiled.kernel(double)
    assert again(3) == 6
    assert again.stats.cache_hits and not again.stats.cache_misses
    assert again(1.5) == 3


def test_an_inactive_value_that_training_never_saw_gets_one_answer():
    responses = np.arange(8.0)
    forest = Forest.grow(
        training_set(responses[:, None], [8], responses), responses, replace(EXACT, trees=9), 1
    )
    inactive = np.array([[np.nan]])
    walked = forest.predict(forest.binning.encode(inactive), np.zeros((1, 2), int))
    assert (forest.averaged().predict(inactive) == walked).all()


def test_a_large_node_is_split_even_if_its_sample_misses_the_one_row_that_differs():
    rows = np.zeros((10_000, 3))
    rows[1, 0] = 1
    assert fitted(rows, [2, 0, 0], rows[:, 0], replace(EXACT, refined=1))[:3].tolist() == [0, 1, 0]
