"""Models that are fitted to a run table."""

import gzip

import numpy as np
import pytest
from scipy.stats import spearmanr

from benchmarks.trajectories import exact_score
from tests.support.commands import tunery, tunery_json
from tunery_core.errors import InputError
from tunery_core.scenario import load_scenario
from tunery_core.simulation import load_model
from tunery_core.space import Space

SCENARIO = """
target: {simulate: %s}
space:
  x: real [0, 1] [0.5]
  mode: categorical {safe, bold, broken} [safe]
budget: {runs: 50}
"""
HEADER = "configuration,instance,seed,status,cost,cpu_seconds,x,mode\n"


def true_seconds(x, mode, instance):
    return (1 + instance) * np.exp(4 * x) * (0.3 if mode == "bold" else 1)


def recorded(cutoff=60, noise=0.3):
    """Each configuration has two seeds on some instances; a third of the runs have a cap."""
    random, rows = np.random.default_rng(1), []
    for number in range(300):
        x, mode = round(random.random(), 3), random.choice(["safe", "bold", "broken"])
        for seed, instance in enumerate(np.repeat(random.choice(6, 2, replace=False), 2)):
            cap = cutoff if random.random() < 0.67 else 8
            seconds = min(true_seconds(x, mode, instance) * random.lognormal(0, noise), cap)
            status = "solved" if seconds < cap else "timeout" if cap == cutoff else "capped"
            status, seconds = ("crashed", 0.01) if mode == "broken" else (status, seconds)
            cost = seconds if status in ("solved", "capped") else 10 * cutoff
            rows.append(f"{number},i{instance},{seed},{status},{cost},{seconds},{x},{mode}\n")
    return HEADER + "".join(rows)


def load(folder, table, more="", name="runs.csv"):
    (folder / name).write_bytes(table if isinstance(table, bytes) else table.encode())
    (folder / "scenario.yaml").write_text(SCENARIO % name + more)
    spec = load_scenario(folder / "scenario.yaml").spec
    space = Space(spec.space)
    return spec, space, load_model(spec.target, space)


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    return load(tmp_path_factory.mktemp("fitted"), gzip.compress(recorded().encode()), name="runs.csv.gz")


def test_the_table_gives_the_instances_and_the_cutoff(fitted):
    spec, _, _ = fitted
    assert [each.name for each in spec.train] == ["i0", "i2", "i4"]
    assert [each.name for each in spec.test] == ["i1", "i3", "i5"]
    assert (spec.cutoff, spec.objective) == (60, "runtime")


def test_times_are_learnt_through_caps_and_timeouts(fitted):
    _, space, model = fitted
    cases = [(x, mode, at) for x in np.linspace(0.1, 0.9, 9) for mode in ("safe", "bold") for at in range(6)]
    truth = np.log([true_seconds(*case) for case in cases])
    learnt = np.array(
        [model.outlook(space.vector({"x": x, "mode": m}), f"i{at}").log_median for x, m, at in cases]
    )
    assert spearmanr(truth, learnt).statistic > 0.97
    assert np.abs(truth - learnt)[truth < np.log(60)].mean() < 0.2
    assert (learnt[truth > np.log(120)] > np.log(60)).all()


def test_runs_have_the_recorded_noise(fitted):
    _, space, model = fitted
    seconds = [model.run(space.default, "i0", seed).seconds for seed in range(500)]
    assert np.std(np.log(seconds)) == pytest.approx(0.3, abs=0.05)


def test_what_crashed_crashes(fitted):
    _, space, model = fitted
    for mode in ("safe", "bold", "broken"):
        runs = [model.run(space.vector({"x": x, "mode": mode}), "i1", 1) for x in np.linspace(0, 1, 20)]
        assert {run.crashed for run in runs} == {mode == "broken"}


def test_an_unknown_instance_is_an_error(fitted):
    _, space, model = fitted
    with pytest.raises(InputError, match="no instance 'i9'"):
        model.run(space.default, "i9", 1)


def test_a_maximised_quality_keeps_its_sign_and_scale(tmp_path):
    rows = [
        f"{n},i{at},1,solved,{1000 * (1 + at) - 2 * n},1,{n / 50},safe\n"
        for n in range(50)
        for at in range(2)
    ]
    spec, space, model = load(tmp_path, HEADER + "".join(rows), "objective: quality\nmaximize: true\n")
    good, bad = (model.run(space.vector({"x": x}), "i1", 1).quality for x in (0.1, 0.9))
    assert (good, bad) == (pytest.approx(1990, abs=12), pytest.approx(1910, abs=20))
    assert spec.maximize


def test_one_run_is_enough(tmp_path):
    spec, space, model = load(tmp_path, HEADER + "0,only,1,solved,2.5,2.5,0.5,safe\n")
    assert (len(spec.train), len(spec.test)) == (1, 0)
    assert model.run(space.vector({"mode": "bold"}), "only", 1).seconds == pytest.approx(2.5, rel=0.1)


@pytest.mark.parametrize(
    ("table", "more", "name", "message"),
    [
        (HEADER, "", "runs.csv", "no rows"),
        (HEADER + "0,a,1,timeout,600,60,0.5,safe\n", "", "runs.csv", "no run in the table has a result"),
        (HEADER + "0,a,1,solved,1,1,0.5,sane\n", "", "runs.csv", r"runs\.csv:2: .*sane"),
        (gzip.compress(HEADER.encode())[:-9], "", "runs.csv.gz", "not complete gzip"),
        (HEADER + "0,a,1,solved,1,1,0.5,safe\n", "instances: [b]\n", "runs.csv", "brings its own instances"),
    ],
    ids=["empty", "timeouts", "value", "truncated", "instances"],
)
def test_bad_tables_are_explained(tmp_path, table, more, name, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, table, more, name)


def test_a_job_becomes_a_scenario_in_one_step(tmp_path):
    (tmp_path / "first.yaml").write_text(
        "target: {simulate: {seed: 2, parameters: 6, train: 8}}\nbudget: {runs: 400}"
    )
    first = tunery_json("run", tmp_path / "first.yaml", "--configurator", "roar", "--out", tmp_path / "job")
    scenario = tunery_json("simulate", tmp_path / "job", "--out", tmp_path / "model")["scenario"]
    second = tunery_json("run", scenario, "--configurator", "roar", "--out", tmp_path / "again")
    assert (second["state"], second["runs"], second["default"]) == ("done", 400, first["default"])
    original, copy = (load_scenario(path).spec for path in (tmp_path / "first.yaml", scenario))
    space = Space(original.space)
    configurations = [space.values(vector) for vector in space.sample(np.random.default_rng(1), 100)]
    costs = [list(map(exact_score(spec), configurations)) for spec in (original, copy)]
    assert spearmanr(*costs).statistic > 0.4
    assert "already" in tunery("simulate", tmp_path / "job", "--out", tmp_path / "model", status=2).stderr
