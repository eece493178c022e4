"""What is particular to SMAC. The contract of all configurators is tested with the scheduler."""

from statistics import geometric_mean

import pytest

from benchmarks.trajectories import exact_score
from tests.support.simulated import play, simulated_spec
from tunery_proto.jobs import Budget

LANDSCAPE = {"parameters": 12, "crash_regions": 0, "forbidden": 0, "headroom": 10, "interactions": 0}


def typical_challenger(configurator, **changes):
    """The true cost of all that were tried says more than that of one final answer, which is partly luck."""
    settings = None if configurator == "roar" else {"local_searches": 1, "random_candidates": 500}
    spec = simulated_spec(configurator, LANDSCAPE, settings, budget=Budget(runs=800), **changes)
    job, score = play(spec), exact_score(spec)
    tried = job.search.tuning.history.configurations
    return geometric_mean(score(job.space.values(each.vector)) for each in tried)


@pytest.mark.parametrize("workers", [1, 16])
def test_smac2s_challengers_are_much_better_than_random_ones(workers):
    assert typical_challenger("smac2", workers=workers) < 0.75 * typical_challenger("roar", workers=workers)


def test_smac3s_challengers_are_better_than_random_ones():
    """Its model of unlogged times gains less: the ratio is from 0.7 to 0.92, depending on the seed."""
    ratios = [
        typical_challenger("smac3", seed=seed) / typical_challenger("roar", seed=seed) for seed in (1, 2, 3)
    ]
    assert geometric_mean(ratios) < 0.93


@pytest.mark.parametrize("configurator", ["smac2", "smac3"])
def test_without_the_surrogate_the_search_goes_on_at_random(configurator):
    tuning = play(simulated_spec(configurator), surrogate=False).search.tuning
    assert len(tuning.history.runs) == 300 and len(tuning.history.configurations) > 20


@pytest.mark.parametrize(
    ("configurator", "totals"), [("smac2", {1, 3, 7, 15, 31}), ("smac3", {1, 2, 4, 8, 16, 32})]
)
def test_challengers_are_compared_after_the_originals_numbers_of_runs(configurator, totals):
    history = play(
        simulated_spec(configurator, settings={"capping": False, "local_searches": 1})
    ).search.tuning.history
    # The first challengers run out of the incumbent's pairs, and the last is cut short.
    counts = {len(each.measured) for each in history.configurations[20:-1]}
    assert {count for count in counts if count < 16} <= totals and len(counts & totals) >= 3
