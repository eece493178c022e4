"""Worked examples of irace's race."""

import pytest

from tests.support.scripted import name_of, run_script, runs_of
from tunery_proto.jobs import Budget
from tunery_scheduler.configurators.irace import Irace
from tunery_scheduler.configurators.shared.capping import run_within
from tunery_scheduler.configurators.shared.racing import Finish, Race

TO_THE_LAST = Finish(survivors=1)


def race(times, elites=(), known=0, finish=TO_THE_LAST, job=None, **rules):
    """The elites come with results on the first `known` pairs. The incumbent is returned last."""

    async def script(tuning, named):
        pairs, chosen = list(tuning.pairs), [named[name] for name in elites]
        for elite in chosen:
            await run_within(tuning, elite, pairs[:known])
        racers, further = list(named.values()), iter(pairs[known:])
        ranking = await Race(tuning, Irace(**rules), racers, chosen, pairs[:known], further, finish).run()
        return [name_of(tuning, each) for each in (*ranking, tuning.incumbent)]

    (*ranking, incumbent), runs = run_script(script, times, **job or {})
    assert incumbent == ranking[0]
    return ranking, runs


def test_nobody_goes_before_the_first_test():
    ranking, runs = race({"a": [3] * 9, "b": [1] * 9, "c": [2] * 9}, capping=False)
    assert (ranking, len(runs)) == (["b"], 15)


def test_an_elite_stays_until_its_rivals_have_had_its_pairs():
    ranking, runs = race({"elite": [2] * 12, "new": [1] * 12}, ["elite"], known=8, capping=False)
    assert (ranking, len(runs_of("new", runs)), len(runs_of("elite", runs))) == (["new"], 8, 8)


def test_a_cap_is_what_the_median_elite_leaves_of_its_total():
    times = {"a": [2, 4, 2], "b": [4, 6, 4], "c": [9, 9, 9], "new": [1, 50, 1]}
    _, runs = race(times, ["a", "b", "c"], known=3)
    # 2 steps x median mean 5 + 0.01 - 1 second spent
    assert runs_of("new", runs) == [(1, "solved"), (9.01, "capped")]


@pytest.mark.parametrize(
    ("rules", "cap"),
    [
        ({"bound_digits": 0}, 10),
        ({"capping_type": "best"}, 5.01),
        ({"capping_type": "worst"}, 17.01),
        ({"capping_type": "mean"}, 10.35),
        ({"bound_type": "instance"}, 6.01),
    ],
)
def test_the_settings_change_the_cap(rules, cap):
    times = {"a": [2, 4, 2], "b": [4, 6, 4], "c": [9, 9, 9], "new": [1, 50, 1]}
    assert runs_of("new", race(times, ["a", "b", "c"], known=3, **rules)[1])[1] == (cap, "capped")


def test_a_quick_crash_of_an_elite_does_not_tighten_the_caps():
    ranking, _ = race({"a": [10] * 3, "broken": [None] * 3, "new": [8] * 3}, ["a", "broken"], known=3)
    assert ranking == ["new"]


def test_dominance_drops_from_the_first_step():
    times = {"a": [3] * 6, "b": [1] * 6, "c": [2] * 6, "d": [4] * 6}
    ranking, runs = race(times, finish=Finish(survivors=3))
    assert (ranking, len(runs)) == (["b", "c"], 4)
    assert len(race(times, finish=Finish(survivors=3), capping_after_first_test=True)[1]) == 20


def test_a_winner_with_a_capped_run_is_measured_before_it_is_announced():
    # Its cap of 2.01 counts as its cost, and makes it look the best.
    times = {"elite": [2, 9], "new": [90, 1]}
    ranking, runs = race(times, ["elite"], known=2, bound_as_timeout=False, capping_after_first_test=True)
    assert runs_of("new", runs) == [(2.01, "capped"), (1, "solved"), (90, "solved")]
    assert ranking == ["elite", "new"]


def test_a_race_ends_after_quiet_tests_or_when_its_runs_are_spent():
    times = {"a": [1, 2, 3] * 7, "b": [2, 3, 1] * 7, "c": [3, 1, 2] * 7}
    assert len(race(times, finish=Finish(1, quiet_tests=2), capping=False)[1]) == 3 * 7
    assert len(race(times, finish=Finish(1, runs=29), capping=False)[1]) == 3 * 9
    assert len(race(times, capping=False)[1]) == 3 * 21


def test_a_failure_loses_at_once_unless_all_fail_there():
    times = {"a": [5, None, 5, 5, 5], "b": [1, None, None, 1, 1], "c": [4, None, 4, 4, 4]}
    assert race(times, job={"objective": "quality"})[0] == ["c"]


def test_under_a_wall_budget_idle_workers_run_ahead():
    async def script(tuning, named):
        await Race(tuning, Irace(), list(named.values()), [], [], iter(tuning.pairs), TO_THE_LAST).run()
        return tuning.ledger.elapsed

    times = {"a": [1, 2] * 10, "b": [2, 1] * 10}
    budgets = (Budget(wall_time=1000), Budget(runs=1000))
    assert [run_script(script, times, "quality", workers=40, budget=each)[0] for each in budgets] == [1, 16]
