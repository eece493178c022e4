"""What `auto` promises beyond the contract that all configurators share."""

import math
import random

import numpy as np
import pytest

from tests.support.simulated import new_job, play, play_on, simulated_spec
from tunery_core.arrays import pack
from tunery_core.space import Space
from tunery_core.space_formats import inline_space
from tunery_proto.files import Instance
from tunery_proto.jobs import Budget
from tunery_proto.runs import RunStatus
from tunery_scheduler.configurators.auto.belief import Belief, Outlook, Standing
from tunery_scheduler.configurators.auto.closing_race import ClosingRace
from tunery_scheduler.configurators.auto.search import Auto
from tunery_scheduler.configurators.auto.suspects import Suspects
from tunery_scheduler.jobs.status import job_status

SWITCHES = inline_space({f"p{number}": {"values": ["off", "on"], "default": "off"} for number in range(30)})
INSTANCES = tuple(Instance(name=str(number)) for number in range(20))


def tuned(function, space=SWITCHES, train=INSTANCES, cutoff=10_000, **changes):
    job = play(
        simulated_spec("auto", space=space, train=train, test=train, cutoff=cutoff, **changes), function
    )
    assert not job.notices
    return job_status(job).search_best


def noise(values, instance, seed):
    """A factor between 0.8 and 1.25 that no setting explains."""
    mixed = (
        seed
        + 7919 * int(instance)
        + sum((value == "on") << place for place, value in enumerate(values.values()))
    )
    return 1.25 ** math.sin(mixed)


def switched_on(values):
    return {name for name, value in values.items() if value == "on"}


def make_p1_wrong(job, monkeypatch, on_pair):
    judge = job._outcome

    def outcome(flight, result):
        judged = judge(flight, result)
        is_risky = "p1" in switched_on(job.space.values(flight.pending.configuration.vector))
        if is_risky and on_pair(flight.pending.pair) and judged.status is RunStatus.SOLVED:
            judged.status = RunStatus.WRONG
        return judged

    monkeypatch.setattr(job, "_outcome", outcome)


def test_it_finds_the_few_settings_that_help_and_avoids_those_that_crash():
    def seconds(values, instance, seed):
        on = switched_on(values)
        return (
            None
            if "p9" in on
            else 10 * 0.5 ** len(on & {"p3", "p17"}) * 3 ** ("p4" in on) * noise(values, instance, seed)
        )

    on = switched_on(tuned(seconds, budget=Budget(solver_time=1000)))
    assert {"p3", "p17"} <= on
    assert not on & {"p4", "p9"}


@pytest.mark.parametrize("job_seed", [1, 2, 3])
def test_it_is_not_misled_by_a_setting_that_helps_only_on_cheap_instances(job_seed):
    def seconds(values, instance, seed):
        on, is_hard = switched_on(values), int(instance) >= 14
        return (
            (30 if is_hard else 1)
            * (3 if is_hard else 0.4) ** ("p1" in on)
            * 0.5 ** ("p2" in on)
            * noise(values, instance, seed)
        )

    assert switched_on(tuned(seconds, seed=job_seed, budget=Budget(solver_time=3000))) & {"p1", "p2"} == {
        "p2"
    }


def test_it_finds_two_settings_that_help_only_together():
    def seconds(values, instance, seed):
        return 10 * 0.2 ** ({"p5", "p6"} <= switched_on(values)) * noise(values, instance, seed)

    assert {"p5", "p6"} <= switched_on(tuned(seconds, budget=Budget(solver_time=3000)))


@pytest.mark.parametrize("seed", [1, 2, 4, 8])
def test_an_initial_configuration_wins_though_its_changes_pay_only_all_together(seed):
    space = inline_space({f"p{index}": {"values": list("abcdef"), "default": "a"} for index in range(8)})
    given = {f"p{index}": "f" for index in range(8)}
    keys = {"initial": (given,), "budget": Budget(runs=400), "seed": seed}
    assert tuned(lambda values, *_: 1 if values == given else 5, space, INSTANCES[:10], **keys) == given


def test_it_searches_by_orders_of_magnitude_around_a_default_at_the_low_end_of_a_vast_range():
    space = inline_space({"interval": {"type": "integer", "range": [1, 2_000_000_000], "default": 1000}})
    best = tuned(
        lambda values, *_: 1 + abs(math.log10(values["interval"]) - 4.5), space, budget=Budget(runs=150)
    )
    assert 15_000 < best["interval"] < 70_000


@pytest.mark.parametrize("deterministic", [False, True])
def test_a_quality_without_noise_ends_at_the_best_value_seen(deterministic):
    space = inline_space({name: {"type": "real", "range": [0, 1], "default": 0.5} for name in "xyz"})
    spec = simulated_spec(
        "auto",
        {"objective": "quality"},
        space=space,
        train=INSTANCES[:1],
        deterministic=deterministic,
        budget=Budget(runs=150),
    )
    job = play(spec, lambda values, *_: sum((value - 0.8) ** 2 for value in values.values()) - 1)
    assert job_status(job).search_best == pytest.approx(dict.fromkeys("xyz", 0.8), abs=0.08)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_it_keeps_a_default_that_nothing_beats(seed):
    def seconds(values, instance, run_seed):
        return 10 * 1.08 ** len(switched_on(values)) * noise(values, instance, run_seed) ** 2

    assert not switched_on(tuned(seconds, seed=seed, budget=Budget(solver_time=2000)))


@pytest.mark.parametrize("workers", [1, 4])
def test_hard_instances_cannot_eat_the_budget_at_the_start(workers):
    def seconds(values, instance, seed):
        return (
            (9000 if int(instance) % 2 else 1) * 0.3 ** (values["p7"] == "on") * noise(values, instance, seed)
        )

    for seed in (1, 2, 3):
        spec = simulated_spec(
            "auto", space=SWITCHES, train=INSTANCES, cutoff=10_000, budget=Budget(solver_time=2000), seed=seed
        )
        job = play(spec.model_copy(update={"workers": workers, "test": ()}), seconds)
        first = job.search.tuning.history.runs[:4]
        assert sum(run.seconds for run in first) < 100


def test_trivial_instances_neither_swamp_the_search_nor_hide_a_gain():
    def seconds(values, instance, seed):
        if int(instance) % 2:
            return 0.001
        return 10 * 0.3 ** (values["p7"] == "on") * noise(values, instance, seed)

    budget = Budget(solver_time=500)
    job = play(simulated_spec("auto", space=SWITCHES, train=INSTANCES, test=(), budget=budget), seconds)
    assert "p7" in switched_on(job_status(job).search_best)
    assert job_status(job).runs < 1000


def test_a_setting_that_crashes_on_a_third_of_the_instances_does_not_win():
    def seconds(values, instance, seed):
        on = switched_on(values)
        return (
            None
            if "p4" in on and int(instance) % 3 == 0
            else 10 * 0.5 ** ("p4" in on) * noise(values, instance, seed)
        )

    assert "p4" not in switched_on(tuned(seconds, budget=Budget(solver_time=3000)))


def gambling(ruined_share):
    """p1 and p2 both save a third. p1 also makes that share of the runs thirty times as long."""

    def seconds(values, instance, seed):
        on, luck = switched_on(values), random.Random(f"{values}{instance}{seed}")
        is_ruined = "p1" in on and luck.random() < ruined_share
        return (
            1.2 ** int(instance)
            * 0.67 ** len(on & {"p1", "p2"})
            * luck.lognormvariate(0, 0.2)
            * 30**is_ruined
        )

    return seconds


def test_a_setting_that_speeds_up_most_runs_and_ruins_a_sixth_seldom_wins():
    budget = Budget(solver_time=2500)
    chosen = [
        switched_on(tuned(gambling(1 / 6), seed=seed, budget=budget, **keys))
        for keys in ({}, {"workers": 8}, {"deterministic": True})
        for seed in range(1, 7)
    ]
    assert sum("p1" in each for each in chosen) <= 7
    assert sum("p2" in each for each in chosen) >= 16


def test_the_audit_clears_a_change_that_was_dropped_along_with_the_culprit():
    space, rng = Space(SWITCHES), np.random.default_rng(1)
    suspects, both = Suspects(space), space.vector({"p1": "on", "p2": "on"})
    suspects.add(both, 0.4 * (both != space.default))
    vectors, is_ruined = [both] * 20 + [space.default] * 20, [True] * 6 + [False] * 34
    for _ in range(60):
        suspects.weigh(np.array(vectors), np.array(is_ruined))
        vectors.append(suspects.varied(space.default, rng)[0])
        is_ruined.append(space.values(vectors[-1])["p1"] == "on" and rng.random() < 0.3)
    assert suspects.is_charged(space.vector({"p1": "on"}))
    assert not suspects.is_charged(space.vector({"p2": "on"}))


def test_the_audit_spends_few_runs_on_honest_gains_and_keeps_them():
    spec = simulated_spec("auto", space=SWITCHES, train=INSTANCES, test=(), budget=Budget(solver_time=2500))
    job = play(spec.model_copy(update={"cutoff": 10_000}), gambling(0))
    pairs = set(job.search.tuning.pairs)
    assert {"p1", "p2"} <= switched_on(job_status(job).search_best)
    assert 0 < sum(run.pair not in pairs for run in job.search.tuning.history.runs) < 40


def test_without_test_instances_a_plain_gain_is_the_result():
    spec = simulated_spec(
        "auto", space=SWITCHES, train=INSTANCES, test=(), cutoff=100, budget=Budget(runs=120)
    )
    job = play(spec, lambda values, *run: 10 * 0.3 ** (values["p7"] == "on") * noise(values, *run))
    assert job_status(job).best["p7"] == "on"


@pytest.mark.parametrize("workers", [1, 8])
def test_a_fast_setting_that_is_wrong_on_two_instances_does_not_win(workers, monkeypatch):
    chosen = []
    for seed in range(1, 9):
        spec = simulated_spec("auto", space=SWITCHES, train=INSTANCES, test=(), seed=seed, workers=workers)
        job = new_job(spec)
        make_p1_wrong(job, monkeypatch, lambda pair: pair.instance < 2)
        play_on(job, lambda values, *_: 10 * 0.3 ** len(switched_on(values) & {"p0", "p1"}))
        chosen.append(switched_on(job_status(job).search_best))
    assert not any("p1" in each for each in chosen)
    # A trap that shows in a job's last runs can be faced by nobody, and the default then stays.
    assert sum("p0" in each for each in chosen) >= 7


def test_a_race_that_loses_its_favourite_remembers_which_rival_crashed(monkeypatch):
    async def race_only(_, tuning):
        favourite, rival = (tuning.configuration(tuning.space.vector({name: "on"})) for name in ("p1", "p2"))
        rivals = {tuning.default: Standing(1, 0.1), rival: Standing(0.1, 0.1)}
        await ClosingRace(tuning, Belief(favourite, rivals, unseen=Outlook(math.log(10), 0), noise=0.2)).run()

    def seconds(values, instance, _):
        return 10 if values["p2"] == "off" else None if int(instance) % 2 else 9

    monkeypatch.setattr(Auto, "search", race_only)
    job = new_job(simulated_spec("auto", space=SWITCHES, train=INSTANCES, test=(), budget=Budget(runs=31)))
    make_p1_wrong(job, monkeypatch, lambda _: len(job.search.tuning.history.runs) >= 27)
    play_on(job, seconds)
    assert job.search.tuning.history.disqualified
    assert not switched_on(job_status(job).search_best)


@pytest.mark.parametrize(("gain", "wins"), [(1, True), (0.1, False)])
def test_a_race_without_a_whole_round_still_ends_on_the_models_last_word(gain, wins, monkeypatch):
    async def race_only(_, tuning):
        stale, favourite = (tuning.configuration(tuning.space.vector({name: "on"})) for name in ("p1", "p2"))
        for each in (stale, favourite):
            await tuning.start(each, tuning.pairs[0])
        tuning.announce(stale)
        rivals = {tuning.default: Standing(gain, 0.2), stale: Standing(2, 0.2)}
        await ClosingRace(tuning, Belief(favourite, rivals, unseen=Outlook(math.log(10), 0))).run()

    monkeypatch.setattr(Auto, "search", race_only)
    job = play(
        simulated_spec("auto", space=SWITCHES, train=INSTANCES, test=(), budget=Budget(runs=3)), lambda *_: 10
    )
    assert switched_on(job_status(job).search_best) == ({"p2"} if wins else set())
    assert switched_on(job.space.values(job.search.tuning.nominee.vector)) == {"p2"}


def test_it_seldom_takes_luck_for_a_gain_where_runs_are_very_noisy_and_settings_hardly_matter():
    def seconds(values, instance, seed):
        luck = random.Random(f"{values}{instance}{seed}").lognormvariate(0, 1)
        return 10 * 1.01 ** len(switched_on(values)) * luck

    choices = [tuned(seconds, seed=seed, budget=Budget(solver_time=1650)) for seed in range(20)]
    assert sum(len(switched_on(each)) >= 5 for each in choices) <= 2


def test_scales_that_the_surrogate_refuses_are_not_sent_again(monkeypatch):
    job, answers = new_job(simulated_spec("auto", budget=Budget(runs=120))), []
    take = job.answer

    def take_with_the_third_spoilt(number, answer):
        if len(answers) == 2:
            learned = answer.assessment.learned.model_copy(update={"scales": pack(np.zeros(3))})
            answer = answer.model_copy(
                update={"assessment": answer.assessment.model_copy(update={"learned": learned})}
            )
        answers.append(answer)
        take(number, answer)

    monkeypatch.setattr(job, "answer", take_with_the_third_spoilt)
    play_on(job)
    assert [place for place, answer in enumerate(answers) if answer is None] == [3]
    assert len(answers) > 10


def test_added_budget_goes_to_the_search_and_not_to_the_old_race():
    def seconds(values, instance, seed):
        return 10 * 0.9 ** len(switched_on(values) & {"p1", "p2"}) * noise(values, instance, seed) ** 3

    job = play(
        simulated_spec("auto", space=SWITCHES, train=INSTANCES, test=(), budget=Budget(runs=80)), seconds
    )
    before = len(job.search.tuning.history.configurations)
    job.extend(Budget(runs=300))
    assert len(play_on(job, seconds).search.tuning.history.configurations) > before + 100


@pytest.mark.parametrize("objective", ["runtime", "quality"])
@pytest.mark.parametrize("seed", range(1, 5))
def test_on_one_deterministic_instance_the_best_run_wins_whatever_the_model_says(objective, seed):
    space = SWITCHES.model_copy(update={"parameters": SWITCHES.parameters[:4]})
    spec = simulated_spec(
        "auto", {"objective": objective}, space=space, train=INSTANCES[:1], deterministic=True, seed=seed
    )
    job = play(spec, lambda values, *_: random.Random(f"{values}{seed}").uniform(10, 110))
    tuning = job.search.tuning
    least = min(run.cost for run in tuning.history.runs if not run.capped)
    assert tuning.incumbent.total_cost(tuning.pairs) == least


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_the_unit_of_a_quality_does_not_matter(unit):
    spec = simulated_spec(
        "auto", {"objective": "quality"}, space=SWITCHES, train=INSTANCES, test=(), budget=Budget(runs=120)
    )
    job = play(spec, lambda values, *run: unit * 0.2 ** (values["p7"] == "on") * noise(values, *run))
    assert job_status(job).search_best["p7"] == "on"
