"""What would spoil a job although every run works."""

from collections.abc import Iterator, Sequence

from tunery.checking.trials import NOISY_SECONDS, are_too_short, is_unchecked, transcript
from tunery.presets import FOLDER, TEMPLATE
from tunery.summary import failure_text
from tunery_core.space_formats import read_space
from tunery_proto.jobs import JobSpec, RunRecord
from tunery_proto.runs import RunStatus
from tunery_proto.target import CommandTarget

FEW_INSTANCES = 10
_START_UP = "These runs are so short that their time is mostly start-up."


def weaknesses(spec: JobSpec, runs: Sequence[RunRecord]) -> Iterator[str]:
    is_runtime, target = spec.objective == "runtime", spec.target
    if all(example in spec.space.parameters for example in read_space(FOLDER / TEMPLATE.space).parameters):
        yield "The space still holds the template's examples. Replace them with the solver's own options."
    if not spec.test:
        yield "There are no test instances, so the final figure will be optimistic."
    elif min(len(spec.train), len(spec.test)) < FEW_INSTANCES:
        yield f"With fewer than {FEW_INSTANCES} instances in a set, a gain may not carry over to others."
    if is_unchecked(spec):
        yield "Answers are not checked, so a solver that gives up early would win. Set target.answer."
    if not spec.space.has_default:
        yield "The space has no default, so no speed-up can be claimed. Give an initial configuration."
    if is_runtime and runs and all(run.status is RunStatus.TIMEOUT for run in runs):
        yield "Every run timed out. Raise the cutoff, or train on easier instances."
    if any(run.status is RunStatus.MEMOUT for run in runs):
        yield "The default ran out of memory. Raise the limit."
    if is_runtime and isinstance(target, CommandTarget) and spec.clock == "cpu" and _mostly_waits(runs):
        yield "These runs mostly wait, which CPU time leaves out. For a GPU or a server, set clock: wall."
    if are_too_short(spec, runs):
        yield _doubt_about(spec, runs[0]) if is_unchecked(spec) else f"{_START_UP} Use harder instances."


def _mostly_waits(runs: Sequence[RunRecord]) -> bool:
    return bool(runs) and all(run.wall_seconds > 5 * run.cpu_seconds + NOISY_SECONDS for run in runs)


def _doubt_about(spec: JobSpec, run: RunRecord) -> str:
    """Some solvers refuse an option and still exit with 0. Only their output tells."""
    doubt = (
        f"{_START_UP} Either the solver refused its arguments and solved nothing,"
        " or the instances are too easy."
    )
    if (shown := transcript(spec, run)) is None:
        return doubt
    call = failure_text(shown.model_copy(update={"reason": doubt})).removeprefix("error: ")
    return call if shown.output.strip() else f"{call}\n\nIt printed nothing."
