"""The features of a scenario that can be read from it."""

from tunery_proto.studies import StudyScenario


def traits(scenario: StudyScenario) -> dict[str, float | None]:
    """The two that are None here take measurements; the analyzer fills them in."""
    job = scenario.job
    kinds = [parameter.kind for parameter in job.space.parameters]
    return {
        "origin": None if scenario.origin is None else float(scenario.origin == "generated"),
        "training size": len(job.train),
        "testing size": len(job.test),
        "features": len(job.features.names) if job.features else 0,
        "clusters": None,
        "deterministic": float(job.deterministic),
        "parameters": len(kinds),
        "categoricals": kinds.count("categorical") + kinds.count("ordinal"),
        "integers": kinds.count("integer"),
        "continuous": kinds.count("real"),
        "conditionals": sum(parameter.condition is not None for parameter in job.space.parameters),
        "forbidden": len(job.space.forbidden),
        "cutoff": job.cutoff,
        "timeouts": None,
        "budget": job.budget.wall_time or job.budget.solver_time,
    }
