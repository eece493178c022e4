"""The parts of a scenario that `target: {simulate: ...}` supplies."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import JsonValue

from tunery_core.simulation.landscape import FEATURE_NAMES, LandscapeModel
from tunery_proto.files import Instance
from tunery_proto.jobs import Features
from tunery_proto.runs import Objective
from tunery_proto.simulation import Landscape, SimulatedTarget
from tunery_proto.space import SpaceSpec

_CUTOFF_IN_MEDIANS = 30


@dataclass(frozen=True)
class SimulatedScenario:
    target: SimulatedTarget
    space: SpaceSpec
    train: tuple[Instance, ...]
    test: tuple[Instance, ...]
    features: Features | None
    cutoff: float | None
    objective: Objective


def simulated_scenario(
    simulate: JsonValue,
    folder: Path,
    space: SpaceSpec | None = None,
    cutoff: float | None = None,
    objective: Objective | None = None,
) -> SimulatedScenario:
    """`simulate` is the key's value; the last three are what the scenario itself says, if anything."""
    stated = {"objective": objective} if objective else {}
    settings = Landscape.model_validate(stated | simulate if isinstance(simulate, dict) else simulate)
    model = LandscapeModel(settings)
    train = tuple(Instance(name=f"train-{number}") for number in range(1, settings.train + 1))
    test = tuple(Instance(name=f"test-{number}") for number in range(1, settings.test + 1))
    features = None
    if settings.features:
        features = Features(names=FEATURE_NAMES, rows=tuple(model.features(each.name) for each in train))
    return SimulatedScenario(
        SimulatedTarget(solver=settings),
        space or model.space_spec,
        train,
        test,
        features,
        cutoff or _CUTOFF_IN_MEDIANS * settings.median_seconds,
        settings.objective,
    )
