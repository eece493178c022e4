"""The shipped scenarios. The peers' stored results hold only while the generator stays as it is."""

from itertools import cycle

import numpy as np
import pytest

from benchmarks.simulator import unseen_accuracy
from benchmarks.trajectories import BENCHMARKS, exact_score, stored
from tests.support.commands import PROJECT
from tunery_core.scenario import load_scenario
from tunery_core.simulation import load_model
from tunery_core.space import Space

EXAMPLES = PROJECT / "examples" / "simulated"
WITH_PEERS = sorted([*BENCHMARKS.glob("held_out/*.yaml"), *BENCHMARKS.glob("reference/*.yaml")])
GENERATED = sorted(EXAMPLES.glob("*.yaml")) + WITH_PEERS
FINGERPRINTS = {
    "held-out-1": 3.95867234,
    "held-out-2": 5.06299294,
    "held-out-3": 5.49078477,
    "held-out-4": 4.04999339,
    "held-out-5": 1.79361277,
    "held-out-6": 2.93820892,
    "reference-a": 3.21614723,
    "reference-b": 2.89812018,
    "reference-c": 4.92157139,
    "reference-d": 3.6124093,
    "reference-e": 2.65807752,
    "reference-f": 3.3803758,
    "additive": 2.19517685,
    "good-default": 7.60785688,
    "heavy-noise": 3.09952593,
    "interactions": 4.36741558,
    "large": 3.06135543,
    "minefield": 3.13163333,
    "misleading": 4.27092026,
    "mixed-instances": 6.38073242,
    "quality": 6.84308479,
    "small-poor-default": 0.394981761,
    "unbeatable": 2.88641757,
}


def fingerprint(spec):
    """The mean log time of runs all over the space."""
    space = Space(spec.space)
    model = load_model(spec.target, space)
    lower, upper = space.scales.lower, space.scales.upper
    shares = np.random.RandomState(1).randint(0, 5, (40, len(space.names))) / 4
    vectors = space.settle(np.clip(np.round(lower + shares * (upper - lower)), lower, upper))
    names = cycle(instance.name for instance in spec.train)
    runs = [model.run(vector, next(names), seed) for seed, vector in enumerate(vectors)]
    return np.mean(np.log([run.quality or run.seconds for run in runs]))


@pytest.mark.parametrize("path", GENERATED, ids=lambda path: path.stem)
def test_the_generator_is_frozen(path):
    assert fingerprint(load_scenario(path).spec) == pytest.approx(FINGERPRINTS[path.stem], rel=1e-7)


@pytest.mark.parametrize("path", WITH_PEERS, ids=lambda path: path.stem)
def test_the_peers_stored_costs_still_hold(path):
    spec = load_scenario(path).spec
    score, results = exact_score(spec), stored(spec.name)
    assert results
    assert all(score(each.best) == pytest.approx(each.cost, rel=1e-5) for each in results)


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*/scenario.yaml")), ids=lambda path: path.parent.name)
def test_a_fitted_model_predicts_runs_that_it_has_not_seen(path):
    model, instance_alone = unseen_accuracy(load_scenario(path).spec.target.solver)
    assert model.rms_error < instance_alone.rms_error
