"""Models of recorded runs: `tunery.surrogate.fit("runs.csv", "params.pcs").predict([{"restart": "luby"}])`."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tunery_core.arrays import Floats
from tunery_core.errors import InputError, suggest
from tunery_core.forest.evaluation import average_ranks, rank_correlation
from tunery_core.forest.importance import ablation_path, main_effects
from tunery_core.forest.model import PerformanceModel, settings_of
from tunery_core.forest.warm_up import warm_up
from tunery_core.run_table import RunTable, read_candidates, read_run_table, table_of_job
from tunery_core.scenario.instance_tables import read_features
from tunery_core.space import Space
from tunery_core.space_formats import from_configspace, read_space
from tunery_proto.base import Values
from tunery_proto.files import Instance
from tunery_proto.jobs import Features
from tunery_proto.runs import Objective
from tunery_proto.surrogate import ModelChoice
lazy from tunery.folder import JobFolder

__all__ = ["Ablation", "Evaluation", "Importance", "Model", "ModelChoice", "Prediction", "fit"]

Location = Path | str


@dataclass(frozen=True)
class Prediction:
    configuration: str
    cost: float
    """The geometric mean of the penalised times over the instances, or the mean quality."""
    score: float
    """Lower is better. For times, the logarithm of `cost`."""
    deviation: float
    """The score's standard deviation across trees."""


@dataclass(frozen=True)
class Evaluation:
    rank_correlation: float | None
    """None if the true or the predicted order is all ties."""
    fit_seconds: float
    predict_seconds: float
    objective: Objective
    runs: int
    configurations: int


@dataclass(frozen=True)
class Ablation:
    changes: Values
    cost: float
    """Predicted, with these changes and all earlier ones."""


@dataclass(frozen=True)
class Importance:
    main_effects: dict[str, float]
    """Each parameter's share of the variance, the largest first."""
    best: Values
    ablation: list[Ablation]
    """From the default, whose step has no changes, to the best."""


@dataclass(frozen=True)
class _Recorded:
    space: Space
    table: RunTable
    maximize: bool
    features: Features | None = None
    best: Values | None = None


class Model:
    """A forest that predicts a configuration's cost over the instances of the runs that it learnt from."""

    def __init__(self, recorded: _Recorded, choice: ModelChoice, seed: int, threads: int) -> None:
        self._recorded, self._seed = recorded, seed
        warm_up()
        start = time.perf_counter()
        self._model = PerformanceModel.fit(
            recorded.space,
            recorded.table.runs,
            settings_of(choice),
            seed,
            features=recorded.features,
            threads=threads,
        )
        self.fit_seconds = time.perf_counter() - start

    def predict(self, configurations: Location | Iterable[Mapping[str, Any]]) -> list[Prediction]:
        """For a CSV file, or for mappings from names to values. What they leave out has its default."""
        space = self._recorded.space
        if isinstance(configurations, Path | str):
            names, vectors = read_candidates(Path(configurations), space)
        else:
            vectors = np.array([space.vector(values) for values in configurations])
            names = [str(number + 1) for number in range(len(vectors))]
        scores, variances = self._model.scores_and_variances(vectors)
        columns = self._as_printed(self._model.typical_costs(scores)), scores, np.sqrt(variances)
        return [Prediction(*row) for row in zip(names, *(column.tolist() for column in columns), strict=True)]

    def evaluate(self, runs: Location) -> Evaluation:
        """Compare the predicted order of another table's configurations with their true average ranks."""
        recorded, model = self._recorded, self._model
        test = read_run_table(Path(runs), recorded.space, model.objective, recorded.maximize)
        truth = average_ranks(test.runs)
        ranked = ~np.isnan(truth)
        if not ranked.any():
            cause = "no two configurations have runs on the same instance, so none can be ranked"
            raise InputError(cause, "Run at least two configurations on some instance.", file=runs)
        places = {name: place for place, name in enumerate(recorded.table.instance_names)}
        if places.keys() >= set(test.instance_names):
            model = model.over(np.array([places[name] for name in test.instance_names]))
        start = time.perf_counter()
        scores = model.scores(test.runs.vectors[ranked])
        seconds = time.perf_counter() - start
        correlation = rank_correlation(scores, truth[ranked])
        return Evaluation(
            correlation, self.fit_seconds, seconds, model.objective, len(recorded.table.runs), len(scores)
        )

    def importance(self, best: str | Mapping[str, Any] | None = None) -> Importance:
        """`best` is a configuration's name in the table, or its values. Default: the job's, or the model's."""
        space, end = self._recorded.space, self._best(self._recorded.best if best is None else best)
        shares = main_effects(self._model, self._seed)
        steps = [
            Ablation(
                {name: space.values(step.vector)[name] for name in step.changed}, self._as_printed(step.cost)
            )
            for step in ablation_path(self._model, space.default, end)
        ]
        effects = {space.names[index]: float(shares[index]) for index in np.argsort(-shares, kind="stable")}
        return Importance(effects, space.values(end), steps)

    def _best(self, best: str | Mapping[str, Any] | None) -> Floats:
        names, vectors = self._recorded.table.configuration_names, self._recorded.table.runs.vectors
        if best is None:
            return np.array(vectors[self._model.scores(vectors).argmin()])
        if not isinstance(best, str):
            return self._recorded.space.vector(best)
        if best not in names:
            raise InputError(f"the runs have no configuration '{best}'", suggest(best, names))
        return np.array(vectors[names.index(best)])

    def _as_printed(self, cost: Any) -> Any:
        return -cost if self._recorded.maximize else cost


def fit(
    runs: Location,
    space: Any = None,
    *,
    objective: Objective | None = None,
    maximize: bool = False,
    features: Location | None = None,
    model: ModelChoice | None = None,
    seed: int = 1,
    threads: int = 1,
) -> Model:
    """Learn from a job's folder, or from a run table and its space: a file, or a `ConfigurationSpace`."""
    if Path(runs).is_dir():
        if space is not None or objective or maximize or features:
            raise InputError(
                "a job has its own space, objective and features", "Give only its folder.", file=runs
            )
        recorded = _from_job(Path(runs))
    else:
        recorded = _from_table(Path(runs), space, objective, maximize, features)
    return Model(recorded, model or ModelChoice(), seed, threads)


def _from_job(folder: Path) -> _Recorded:
    record = JobFolder(folder).record()
    spec, space = record.spec, Space(record.spec.space)
    return _Recorded(
        space, table_of_job(record, space), spec.maximize, spec.features, record.status.search_best
    )


def _from_table(
    path: Path, given: Any, objective: Objective | None, maximize: bool, features: Location | None
) -> _Recorded:
    if given is None:
        raise InputError("a run table needs its parameter space", "Add --space FILE.", file=path)
    space = Space(read_space(Path(given)) if isinstance(given, Path | str) else from_configspace(given))
    table = read_run_table(path, space, objective, maximize)
    if features is None:
        return _Recorded(space, table, maximize)
    instances = [Instance(name=name) for name in table.instance_names]
    return _Recorded(space, table, maximize, read_features(Path(features), instances))
