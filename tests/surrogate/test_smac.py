"""What is particular to SMAC. The contract of all configurators is tested with the scheduler."""

from statistics import geometric_mean

import pytest

from benchmarks.trajectories import exact_score
from tests.support.simulated import play, simulated_spec
from tunery_proto.jobs import Budget

LANDSCAPE = {"parameters": 12, "crash_regions": 0, "forbidden": 0, "headroom": 10, "interactions": 0}


def final_cost(configurator, seed, workers):
    settings = None if configurator == "roar" else {"local_searches": 1, "random_candidates": 500}
    spec = simulated_spec(
        configurator, LANDSCAPE, settings, seed=seed, workers=workers, budget=Budget(solver_time=2000)
    )
    job = play(spec)
    return exact_score(spec)(job.space.values(job.search.tuning.incumbent.vector))


@pytest.mark.parametrize(("configurator", "workers"), [("smac2", 1), ("smac2", 16), ("smac3", 1)])
def test_the_model_beats_random_challengers(configurator, workers):
    assert (
        geometric_mean(
            final_cost(configurator, seed, workers) / final_cost("roar", seed, workers) for seed in range(3)
        )
        < 0.9
    )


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
