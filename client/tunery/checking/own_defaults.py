"""Noticing that the space's defaults are not the solver's own, which would falsify the job's baseline."""

from collections.abc import Iterator, Sequence

from tunery.checking.trials import (
    NOISY_SECONDS,
    are_too_short,
    instance_of,
    is_unchecked,
    run_seconds,
    try_default,
    with_target,
)
from tunery.embedded import Watcher
from tunery_core.command_line import placeholders
from tunery_core.quantities import format_duration
from tunery_proto.jobs import JobSpec, RunRecord
from tunery_proto.runs import RunStatus
from tunery_proto.target import CommandTarget

LARGE_RATIO, LARGE_SECONDS = 1.5, 0.05
STEADY_RATIO = 1.3
"""If the same run's time varies by more, the solver or the machine is too erratic to tell."""
TIMINGS = 3


def foreign_defaults(spec: JobSpec, runs: Sequence[RunRecord], watch: Watcher | None) -> Iterator[str]:
    """A note, if the command takes a clearly different time without its parameters, again and again."""
    if not runs or are_too_short(spec, runs) or not _can_go_bare(spec):
        return
    bare = with_target(spec, param_formats={parameter.name: "" for parameter in spec.space.parameters})
    bare_runs, failure = try_default(bare, [instance_of(spec, run) for run in runs], watch)
    # With no answer to show for it, a call that ends at once has probably printed its usage.
    if failure or (is_unchecked(spec) and are_too_short(bare, bare_runs)):
        return
    own = {run.instance: run for run in runs}
    pairs = [([own[run.instance]], [run]) for run in bare_runs]
    passed, left_out = max(pairs, key=lambda pair: _clear_ratio(spec, *pair))
    while _clear_ratio(spec, passed, left_out) >= LARGE_RATIO:
        if len(passed) == TIMINGS:
            yield (
                f"The space's defaults seem not to be the solver's own: {passed[0].instance} takes"
                f" {_time_text(spec, passed)} with them and {_time_text(spec, left_out)} with no parameters,"
                f" in {TIMINGS} runs each. Gains are measured against the first. Correct the defaults, or let"
                " them pass nothing by an empty format in target.param_formats."
            )
            return
        for variant, timings in ((spec, passed), (bare, left_out)):
            repeated, failure = try_default(variant, [instance_of(spec, timings[0])], watch)
            if failure:
                return
            timings.extend(repeated)


def _can_go_bare(spec: JobSpec) -> bool:
    target = spec.target
    if not isinstance(target, CommandTarget) or spec.objective != "runtime" or not spec.space.has_default:
        return False
    return not {"params", "params_file"}.isdisjoint(placeholders(target.command))


def _clear_ratio(spec: JobSpec, *sides: Sequence[RunRecord]) -> float:
    """How many times slower one side always is; 1 if noise could explain it."""
    if any(run.status is RunStatus.MEMOUT for side in sides for run in side):
        return 1
    quick, slow = sorted(sorted(max(run_seconds(spec, run), NOISY_SECONDS) for run in side) for side in sides)
    is_steady = all(times[-1] <= STEADY_RATIO * times[0] for times in (quick, slow))
    return slow[0] / quick[-1] if is_steady and slow[0] - quick[-1] >= LARGE_SECONDS else 1


def _time_text(spec: JobSpec, runs: Sequence[RunRecord]) -> str:
    quickest = min(runs, key=lambda run: run_seconds(spec, run))
    return ("over " if quickest.status is RunStatus.TIMEOUT else "") + format_duration(
        run_seconds(spec, quickest)
    )
