"""Which searches a study consists of, and what they may cost."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

from pydantic_core import to_json

from tunery_core.space import Space
from tunery_proto.jobs import Budget, ConfiguratorChoice, JobSpec
from tunery_proto.studies import BASE, MAX_REPETITIONS, Contender, StudyCost, StudySpec, Variation
from tunery_scheduler.configurators.base import load_configurator

VALIDATION, FOREST = MAX_REPETITIONS, MAX_REPETITIONS + 1
"""Stand in for a repetition's number, so that these runs have seeds that no search has seen."""


@dataclass(frozen=True)
class PlannedJob:
    """Its spec is made when needed: a study may have very many."""

    key: str
    scenario: JobSpec
    changes: dict[str, Any]

    @property
    def spec(self) -> JobSpec:
        return self.scenario.model_copy(update=self.changes)


@dataclass(frozen=True)
class PlannedSearch:
    variation: str
    contender: str
    repetition: int
    job: PlannedJob
    """Searches that a variation leaves as they were share it."""


def seed_of(study: StudySpec, repetition: int) -> int:
    """The same for every contender, which pairs their repetitions."""
    return (study.seed * (FOREST + 1) + repetition) % 2**63


def plan_searches(study: StudySpec) -> list[list[PlannedSearch]]:
    """By scenario."""
    return [_searches(study, number) for number in range(len(study.scenarios))]


def _searches(study: StudySpec, number: int) -> list[PlannedSearch]:
    scenario = study.scenarios[number].job
    tree_shaped = Space(scenario.space).tree_shaped
    jobs: dict[tuple[bytes, int], PlannedJob] = {}
    searches = []
    for variation, contender in product((BASE, *study.variations), study.contenders):
        applies = scenario.name in (variation.scenarios or [scenario.name])
        applies &= contender.label in (variation.configurators or [contender.label])
        if not applies or (contender.tree_only and not tree_shaped):
            continue
        changes = _changes(study, scenario, contender, variation)
        names = [scenario.name, contender.label, *([] if variation is BASE else [variation.name])]
        for repetition in range(study.repetitions_of(contender)):
            own = {
                "name": f"{study.name}: {', '.join(names)} #{repetition + 1}",
                "seed": seed_of(study, repetition),
            }
            job = PlannedJob(f"{number}/search/{len(jobs)}", scenario, changes | own)
            job = jobs.setdefault((to_json(changes), repetition), job)
            searches.append(PlannedSearch(variation.name, contender.label, repetition, job))
    return searches


def _changes(
    study: StudySpec, scenario: JobSpec, contender: Contender, variation: Variation
) -> dict[str, Any]:
    settings = contender.configurator.settings | variation.settings.get(contender.label, {})
    choice = ConfiguratorChoice(name=contender.configurator.name, settings=settings)
    workers = study.sample if contender.parallel else 1
    cutoff = variation.cutoff or scenario.cutoff
    discrete = scenario.discrete if variation.discrete is None else variation.discrete
    return {
        "configurator": choice,
        "workers": workers,
        "budget": scaled(variation.budget or scenario.budget, variation.budget_factor, workers),
        "cutoff": cutoff and cutoff * variation.cutoff_factor,
        "discrete": load_configurator(choice).discrete or discrete,
        "test": (),
    }


def scaled(budget: Budget, factor: float, workers: int = 1) -> Budget:
    """Each worker brings its own solver time and runs."""
    return Budget(
        solver_time=budget.solver_time and budget.solver_time * factor * workers,
        wall_time=budget.wall_time and budget.wall_time * factor,
        runs=budget.runs and max(1, round(budget.runs * factor * workers)),
    )


def distinct_jobs(searches: list[PlannedSearch]) -> list[PlannedJob]:
    return list({search.job.key: search.job for search in searches}.values())


def cost_of(study: StudySpec) -> StudyCost:
    jobs = [distinct_jobs(searches) for searches in plan_searches(study)]
    runs = [
        _validation_runs(study, scenario.job, len(own))
        for scenario, own in zip(study.scenarios, jobs, strict=True)
    ]
    cutoffs = [scenario.job.cutoff for scenario in study.scenarios]
    return StudyCost(
        searches=sum(map(len, jobs)),
        search_seconds=_total([_most_seconds(job.changes) for own in jobs for job in own]),
        validation_runs=sum(runs),
        validation_seconds=_total(
            [cutoff and cutoff * count for cutoff, count in zip(cutoffs, runs, strict=True)]
        ),
        simulated=all(scenario.job.target.kind == "simulated" for scenario in study.scenarios),
    )


def _validation_runs(study: StudySpec, scenario: JobSpec, searches: int) -> int:
    runs = (
        (1 + searches * study.checkpoints)
        * (len(scenario.train) + len(scenario.test))
        * study.validation_seeds
    )
    if study.forest:
        runs += 3 * study.forest.configurations * len(scenario.train[: study.forest.instances])
    return runs


def _most_seconds(changes: dict[str, Any]) -> float | None:
    budget, cutoff = changes["budget"], changes["cutoff"]
    limits = [budget.solver_time, budget.wall_time and budget.wall_time * changes["workers"]]
    return min(filter(None, [*limits, budget.runs and cutoff and budget.runs * cutoff]), default=None)


def _total(amounts: list[float | None]) -> float | None:
    return None if None in amounts else sum(filter(None, amounts))


def job_keys(study: str, spec: StudySpec) -> Iterator[str]:
    """The idempotency keys of all jobs that the study may have posted."""
    for number, searches in enumerate(plan_searches(spec)):
        yield from (f"{study}/{job.key}" for job in distinct_jobs(searches))
        yield from (f"{study}/{number}/{kind}" for kind in ("training", "test", "forest"))
