"""Checks on a posted job that its schema cannot make. Each names its field."""

import re

from tunery_core.command_line import check_placeholders
from tunery_core.errors import InputError
from tunery_core.space import Space
from tunery_proto.jobs import JobSpec
from tunery_proto.simulation import RecordedRuns, SimulatedTarget
from tunery_proto.target import CommandTarget, FunctionTarget
from tunery_scheduler.configurators.base import load_configurator
from tunery_scheduler.refusals import FieldError, in_field

# The target and an instance travel in each run request, and a message holds 16 MiB.
MAX_PART_BYTES = 4 * 2**20
MAX_NAME_LENGTH = 1000


def check_posted_job(spec: JobSpec) -> None:
    for field, text in (("name", spec.name), ("pool", spec.pool)):
        if len(text) > MAX_NAME_LENGTH:
            raise FieldError((field,), f"it is longer than {MAX_NAME_LENGTH} characters")
    with in_field("configurator"):
        load_configurator(spec.configurator)
    with in_field("space"):
        space = Space(spec.space)
    for position, values in enumerate(spec.initial):
        with in_field("initial", position):
            space.vector(values)
    _check_target(spec)
    for field, instances in (("train", spec.train), ("test", spec.test)):
        for position, instance in enumerate(instances):
            if len(instance.model_dump_json()) > MAX_PART_BYTES:
                raise FieldError((field, position), "an instance's description is larger than 4 MiB")
            if instance.seed is not None and not -(2**63) <= instance.seed < 2**63:
                raise FieldError((field, position, "seed"), "a seed must fit into 64 bits")


def _check_target(spec: JobSpec) -> None:
    target = spec.target
    if len(target.model_dump_json()) > MAX_PART_BYTES:
        remedy = "Ship fewer files, or put them on a volume of the runners."
        raise FieldError(("target",), "the target's description is larger than 4 MiB", remedy)
    match target:
        case CommandTarget():
            _check_command(spec, target)
        case FunctionTarget(function=None, pickled=None):
            raise FieldError(("target", "function"), "a function target needs 'function' or 'pickled'")
        case SimulatedTarget(solver=RecordedRuns() as solver) if solver.runs.sha256 is None:
            raise FieldError(
                ("target", "solver", "runs", "sha256"), "the run table must be uploaded as a blob"
            )


def _check_command(spec: JobSpec, target: CommandTarget) -> None:
    parameters = spec.space.parameters
    with in_field("target", "command"):
        conditional = [parameter.name for parameter in parameters if parameter.condition]
        check_placeholders(target, [parameter.name for parameter in parameters], conditional)
    for field, pattern in (("answer", target.answer), ("cost", target.cost)):
        with in_field("target", field):
            _check_pattern(pattern)
    if spec.objective == "quality" and target.cost is None:
        raise FieldError(("target", "cost"), "the quality objective needs a pattern that finds the cost")


def _check_pattern(pattern: str | None) -> None:
    try:
        re.compile(pattern or "")
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(f"this is not a regular expression: {error}") from None
