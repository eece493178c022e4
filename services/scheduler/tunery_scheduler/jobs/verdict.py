"""A finished job's result in a sentence or two."""

from tunery_core.comparison import ALPHA
from tunery_core.wording import counted
from tunery_proto.jobs import Comparison, JobSpec, JobState, JobStatus
from tunery_proto.runs import RunStatus

UNCHECKED = "Answers were not checked, so a setting that gives up early would look fast."
FEWEST_SIGNIFICANT_PAIRS = 6
PLAIN_SPEEDUP = 1.2
"""More than the noise of timing the same run twice."""
LIKELY_P_VALUE = 0.5
"""Two-sided, so chance does as well one time in four. Two pairs reach it, if both are won."""


def verdict(status: JobStatus, spec: JobSpec, has_default: bool, caught: bool) -> tuple[str, bool]:
    """The text, and whether it advises the best configuration over the default."""
    if status.state is JobState.FAILED:
        return "The job failed.", False
    if caught and not has_default:
        return "There is no result: the best of the search gave a wrong answer.", False
    if caught:
        return "Keep the default: the best of the search gave a wrong answer on a test instance.", False
    if status.statuses.keys() <= {RunStatus.CAPPED}:
        cause = "The job was cancelled" if status.state is JobState.CANCELLED else "The budget ended"
        return f"{cause} before any run had finished, so nothing was compared.", False
    if not has_default:
        return _with_caveat("This space has no default, so no gain over one is claimed.", status, spec), True
    if status.search_best == status.default:
        return "Keep the default: the search found nothing better.", False
    comparison = status.test or status.train
    if comparison is None:
        return "Keep the default: it was never measured beside the best configuration.", False
    text, advised = (_from_test if status.test else _from_training)(comparison, spec)
    return _with_caveat(text, status, spec), advised


def _from_test(comparison: Comparison, spec: JobSpec) -> tuple[str, bool]:
    shown = figures(comparison, spec, "test")
    if comparison.significant:
        return f"The best configuration is {shown} ({evidence(comparison)}).", True
    advised = _is_worth_trying(comparison, spec)
    text = _unproven(f"{shown} ({evidence(comparison)})", advised)
    if comparison.pairs < FEWEST_SIGNIFICANT_PAIRS:
        text += f" A proof takes {FEWEST_SIGNIFICANT_PAIRS} pairs of runs: raise test_budget or add test instances."
    return text, advised


def _from_training(comparison: Comparison, spec: JobSpec) -> tuple[str, bool]:
    # With a few instances and no seeds, the runs are all that there is to know, and too few for a p-value.
    is_complete = spec.deterministic and comparison.pairs == len(spec.train) < FEWEST_SIGNIFICANT_PAIRS
    advised = _is_worth_trying(comparison, spec) or (is_complete and _is_plainly_better(comparison, spec))
    text = _unproven(figures(comparison, spec, "training"), advised)
    ending = "." if spec.test else "; add test instances for a fair one."
    return f"{text} That figure is from training and so optimistic{ending}", advised


def figures(comparison: Comparison, spec: JobSpec, kind: str) -> str:
    return f"{gain(comparison, spec)} on {counted(comparison.pairs, f'{kind} run')}"


def _unproven(shown: str, advised: bool) -> str:
    if advised:
        return f"A gain is not proven, but try the best configuration: it was {shown}."
    return f"Keep the default: no significant gain was shown. The best configuration was {shown}."


def _is_worth_trying(comparison: Comparison, spec: JobSpec) -> bool:
    """The search chose it too, so a large gain that is merely likely is a better bet than the default."""
    is_likely = comparison.p_value <= LIKELY_P_VALUE
    return _is_promising(comparison) or (is_likely and _is_plainly_better(comparison, spec))


def _is_promising(comparison: Comparison) -> bool:
    return comparison.p_value < 2 * ALPHA and (comparison.interval is None or comparison.interval[0] > 1)


def _is_plainly_better(comparison: Comparison, spec: JobSpec) -> bool:
    if comparison.default is None or comparison.best is None:
        return False
    if spec.objective == "runtime":
        return comparison.default > PLAIN_SPEEDUP * comparison.best
    return comparison.best > comparison.default if spec.maximize else comparison.best < comparison.default


def gain(comparison: Comparison, spec: JobSpec) -> str:
    if comparison.default is None or comparison.best is None:
        if _is_promising(comparison):
            return "ahead of a default that failed"
        return "not comparable with the default, as one of them failed"
    if spec.objective == "runtime" and comparison.speedup:
        return f"{comparison.speedup:.2f}× as fast as the default"
    return f"at {comparison.best:.6g} against the default's {comparison.default:.6g}"


def evidence(comparison: Comparison) -> str:
    p_value = "p ≤ 0.001" if comparison.p_value <= 0.001 else f"p = {comparison.p_value:.3f}"
    if comparison.interval is None:
        return p_value
    low, high = comparison.interval
    digits = 2 if high - low > 0.05 else 4
    return f"95% interval {low:.{digits}f}× to {high:.{digits}f}×, {p_value}"


def _with_caveat(text: str, status: JobStatus, spec: JobSpec) -> str:
    unchecked = spec.objective == "runtime" and not status.answers_checked and spec.target.kind != "simulated"
    return f"{text} {UNCHECKED}" if unchecked else text
