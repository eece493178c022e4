"""Who is right when runs disagree, and that a configuration that cheats only now and then is still caught."""

from datetime import UTC, datetime

import pytest

from tests.support.simulated import simulated_spec
from tunery_core.space_formats import inline_space
from tunery_proto.files import Instance
from tunery_proto.jobs import Budget
from tunery_proto.runs import RunResult, RunStatus
from tunery_scheduler.configurators.base import installed
from tunery_scheduler.jobs.job import Job
from tunery_scheduler.search.engine import Outcome
from tunery_scheduler.search.pairs import Pair
from tunery_scheduler.search.referee import agree

SPACE = inline_space(
    {
        "mode": {"values": ["honest", "cheat"], "default": "honest"},
        "x": {"type": "real", "range": [0, 1], "default": 0.5},
    }
)


def verdicts(answers, known=None):
    """`answers` are (x, answer) on one instance; x = 0.5 is the default."""
    job = Job(
        "job", simulated_spec(space=SPACE, train=(Instance(name="a", answer=known),)), datetime.now(UTC)
    )
    tuning = job.search.tuning
    for x, answer in answers:
        configuration = tuning.configuration(job.space.vector({"x": x}))
        job.search.recall(configuration, Pair(0, 1), Outcome(RunStatus.SOLVED, 1.0, answer=answer))
    return [run.status.value for run in tuning.history.runs]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("100", "100.001", True),
        ("100", "101", False),
        ("0", "1e-9", True),
        ("SAT", "Satisfiable", True),
        ("SAT", "UNSAT", False),
    ],
)
def test_answers_agree_within_a_tolerance(first, second, expected):
    assert agree(first, second, 1e-4) is expected


def test_a_known_answer_outranks_the_default():
    assert verdicts([(0.5, "2"), (0.1, "1")], known="1") == ["wrong", "solved"]


def test_a_tie_convicts_nobody_and_a_majority_does():
    assert verdicts([(0.1, "1"), (0.2, "2")]) == ["solved", "solved"]
    assert verdicts([(0.1, "1"), (0.2, "2"), (0.3, "2")]) == ["wrong", "solved", "solved"]


def test_the_default_overturns_a_majority():
    assert verdicts([(0.1, "1"), (0.2, "2"), (0.3, "2"), (0.5, "1")]) == [
        "solved",
        "wrong",
        "wrong",
        "solved",
    ]


@pytest.mark.parametrize("name", sorted(installed().names - {"given"}))
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_fast_mode_that_is_wrong_on_some_instances_never_wins(name, seed):
    instances = tuple(Instance(name=str(number)) for number in range(30))
    spec = simulated_spec(name, space=SPACE, train=instances, test=(), seed=seed, budget=Budget(runs=400))
    job = Job("job", spec, datetime.now(UTC))
    tuning = job.search.tuning
    job.set_workers(1)
    while not job.state.ended:
        if tuning.inquiries:
            job.answer(next(iter(tuning.inquiries)), None)
            continue
        flight = next(iter(tuning.flights.flying.values()))
        cheats = job.space.values(flight.pending.configuration.vector)["mode"] == "cheat"
        seconds, answer = (
            (0.1, "UNSAT") if cheats else (10.0, "UNSAT" if flight.pending.pair.instance % 4 else "SAT")
        )
        if seconds > flight.cap:
            seconds, answer = flight.cap, None
        status = RunStatus.SOLVED if answer else RunStatus.CAPPED
        times = dict.fromkeys(("seconds", "cpu_seconds", "wall_seconds"), seconds)
        job.receive(flight, RunResult(job="job", run=flight.id, status=status, answer=answer, **times))

    assert job.space.values(tuning.incumbent.vector)["mode"] == "honest"
