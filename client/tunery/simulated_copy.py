"""Writing a job's runs and settings as a simulated scenario."""

import gzip
from io import StringIO
from pathlib import Path

import yaml

from tunery.folder import JobFolder
from tunery.new_files import write_new_files
from tunery_core.errors import InputError
from tunery_core.simulation.recordings import read_recorded_runs
from tunery_core.space import Space
from tunery_core.space_formats import write_space

RUNS, SPACE, SCENARIO = "runs.csv.gz", "space.yaml", "scenario.yaml"


def write_simulated_copy(job: Path, out: Path) -> Path:
    """Returns the scenario file. It overwrites nothing."""
    table = StringIO()
    with JobFolder(job).reading() as reader:
        spec = reader.spec
        reader.write_csv(table)
    content = table.getvalue().encode()
    try:
        read_recorded_runs(
            content, RUNS.removesuffix(".gz"), Space(spec.space), spec.objective, spec.maximize
        )
    except InputError as error:
        cause = f"no model can be fitted to this job's runs: {error.cause}"
        raise InputError(cause, "Let it make more runs with `tunery resume`.", file=job) from None

    scenario = {"name": f"{spec.name}-simulated", "target": {"simulate": RUNS}, "space": SPACE}
    kept = {"maximize", "cutoff", "penalty", "budget", "initial", "discrete", "deterministic"}
    settings = spec.model_dump(mode="json", include=kept, exclude_defaults=True) | {
        "objective": spec.objective
    }
    write_new_files(
        {
            out / RUNS: gzip.compress(content, mtime=0),
            out / SPACE: write_space(spec.space, "yaml"),
            out / SCENARIO: yaml.safe_dump(scenario | settings, sort_keys=False, allow_unicode=True),
        }
    )
    return out / SCENARIO
