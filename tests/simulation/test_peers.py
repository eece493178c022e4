"""The harness that runs the original configurators, and the statistics that compare with them."""

import os
import shutil

import pytest

from benchmarks.faithfulness import cost_ratio
from benchmarks.peers.running import run_peer, solver_of
from benchmarks.peers.setups import PEERS
from benchmarks.peers.solver_server import Account
from benchmarks.simulated import run_tunery
from benchmarks.trajectories import Trajectory, budget_share
from tests.support.commands import program
from tests.support.simulated import simulated_spec
from tunery_core.scenario import scenario_from_mapping
from tunery_core.simulation import SimulatedRun
from tunery_core.space import Space
from tunery_proto.jobs import Budget

needs_peers = pytest.mark.skipif(
    "TUNERY_PEERS" not in os.environ, reason="needs TUNERY_PEERS (benchmarks/peers/install.sh)"
)


def trajectory(*incumbents):
    counts = dict.fromkeys(
        ["seed", "configurations", "runs", "capped_share", "solver_seconds", "own_cpu_seconds"], 1
    )
    return Trajectory(
        scenario="s", configurator="c", default_cost=9, incumbents=incumbents, best={}, **counts
    )


def test_the_server_charges_a_run_no_more_than_its_cap():
    spec = simulated_spec(cutoff=10, budget=Budget(solver_time=100))
    runs = [SimulatedRun(3, False, None), SimulatedRun(50, False, None), SimulatedRun(1, True, None)]
    account = Account(spec, Space(spec.space), lambda vector, instance, seed, cap: runs[instance])
    replies = [
        account.reply(f"{at} 0 {cap} 0 7").split(": ")[1] for at, cap in [(0, 5), (0, 2), (1, 99), (2, 5)]
    ]
    assert replies == [
        "SAT, 3, 0, 0, 7",
        "TIMEOUT, 2.0, 0, 0, 7",
        "TIMEOUT, 10.0, 0, 0, 7",
        "CRASHED, 1, 0, 0, 7",
    ]
    account.reply("incumbent")
    assert (account.solver_seconds, account.runs, account.capped, account.incumbents[0][0]) == (
        16,
        4,
        1,
        0.16,
    )


def test_the_cost_at_a_share_of_the_budget():
    found = trajectory((0.2, 5), (0.5, 4), (1.02, 3))
    assert [found.cost_at(share) for share in (0.1, 0.25, 0.5, 0.99, 1)] == [9, 5, 4, 4, 3]


def test_the_ratio_is_a_geometric_mean_over_scenarios():
    def side(*costs):
        return [trajectory((1, cost)) for cost in costs]

    ratio, low, high = cost_ratio([(side(4, 16), side(1, 1, 1)), (side(50), side(100))])
    assert (ratio, low, high) == pytest.approx((2, 2**0.5, 8**0.5))


def test_tunery_is_scored_on_a_share_of_the_budget():
    found = run_tunery(simulated_spec(budget=Budget(runs=400)), "roar", 1, share=0.5)
    assert found.runs == 200
    assert found.cost_at(0.5) == found.cost < found.default_cost


@needs_peers
@pytest.mark.parametrize("name", PEERS)
def test_each_peer_starts_from_the_default_and_keeps_to_the_budget(name):
    program("java")
    # The two that fit forests are slow, so they get few runs.
    budget = Budget(runs=80) if name.startswith("smac") else Budget(solver_time=1200)
    spec = simulated_spec(landscape={"headroom": 20, "fragility": 1.5}, cutoff=30, budget=budget)
    first = []
    with solver_of(spec) as (solve, score):
        found = run_peer(
            name, spec, 1, lambda vector, *rest: (first.append(vector), solve(vector, *rest))[1], score
        )
    space = Space(spec.space)
    assert space.values(first[0]) == space.values(space.default)
    assert 0.6 < budget_share(spec, found.solver_seconds, found.runs) < 1.2
    assert found.cost < found.default_cost


@needs_peers
@pytest.mark.parametrize("name", ["irace", "optuna"])
def test_a_peer_tunes_a_real_program(name, tmp_path):
    mapping = {
        "target": {
            "command": [shutil.which("echo"), "cost {pre-solve} {x} {instance}"],
            "cost": r"cost .* (\S+) \w$",
        },
        "space": {"x": "real [1, 9] [8]", "pre-solve": {"values": ["on", "very much"], "default": "on"}},
        "instances": ["a", "b"],
        "deterministic": False,
        "budget": {"runs": 200},
    }
    spec = scenario_from_mapping(mapping, tmp_path).spec
    with solver_of(spec) as solver:
        found = run_peer(name, spec, 1, *solver)
    assert found.default_cost == 8
    assert found.cost == pytest.approx(found.best["x"], rel=1e-5)
    assert found.cost < 2
