"""A whole check, and its text."""

import random
from textwrap import indent

from tunery.checking.advice import Advice, advise, describe_advice
from tunery.checking.own_defaults import foreign_defaults
from tunery.checking.trials import run_seconds, try_default
from tunery.checking.weaknesses import weaknesses
from tunery.embedded import Watcher
from tunery_core.quantities import format_duration
from tunery_core.scenario import Scenario
from tunery_core.wording import printable
from tunery_proto.base import Document
from tunery_proto.jobs import JobSpec, RunRecord
from tunery_proto.runs import Failure
from tunery_scheduler.configurators.base import load_configurator


class Check(Document):
    """What `tunery check --json` prints."""

    ok: bool
    name: str
    parameters: int
    train: int
    test: int
    runs: tuple[RunRecord, ...]
    suggested: Advice | None
    notices: tuple[str, ...]
    failure: Failure | None


def check_scenario(scenario: Scenario, instances: int, watch: Watcher | None = None) -> Check:
    spec = scenario.spec
    load_configurator(spec.configurator)
    sample = random.Random(spec.seed).sample(spec.train, min(instances, len(spec.train)))
    runs, failure = try_default(spec, sample, watch) if sample else ((), None)
    sound = () if failure else runs
    return Check(
        ok=failure is None,
        name=spec.name,
        parameters=len(spec.space.parameters),
        train=len(spec.train),
        test=len(spec.test),
        runs=runs,
        suggested=advise(spec, sound) if sound else None,
        notices=(*scenario.notices, *weaknesses(spec, sound), *foreign_defaults(spec, sound, watch)),
        failure=failure,
    )


def describe_check(check: Check, spec: JobSpec) -> str:
    lines = [
        f"{check.name}: {check.parameters} parameters, {check.train} training and {check.test} test instances"
    ]
    if check.runs:
        lines += ["", "The default:"]
    for run in check.runs:
        result = run.answer if spec.objective == "runtime" or run.cost is None else f"cost {run.cost:g}"
        lines.append(
            f"  {run.status:8}{format_duration(run_seconds(spec, run)):>9}  {run.instance}  {result or ''}"
        )
    if check.suggested:
        lines += ["", *describe_advice(check.suggested, spec)]
    lines += ["note     " + indent(notice, " " * 9).lstrip() for notice in check.notices]
    return "\n".join(printable(line).rstrip() for line in "\n".join(lines).split("\n"))
