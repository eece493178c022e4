"""A finished job's result in a sentence or two."""

from tunery_core.comparison import ALPHA
from tunery_proto.jobs import Comparison, JobSpec, JobState, JobStatus

UNCHECKED = "Answers were not checked, so a setting that gives up early would look fast."
FEWEST_SIGNIFICANT_PAIRS = 6


def verdict(status: JobStatus, spec: JobSpec, has_default: bool, caught: bool) -> tuple[str, bool]:
    """The text, and whether it advises the best configuration over the default."""
    if status.state is JobState.FAILED:
        return "The job failed.", False
    if caught:
        return "Keep the default: the best of the search gave a wrong answer on a test instance.", False
    if not has_default:
        return _with_caveat("This space has no default, so no gain over one is claimed.", status, spec), True
    if status.best == status.default:
        return "Keep the default: the search found nothing better.", False
    tested = status.test is not None
    comparison = status.test or status.train
    if comparison is None:
        return "Keep the default: it was never measured beside the best configuration.", False
    figures = f"{gain(comparison, spec)} on {comparison.pairs} {'test' if tested else 'training'} runs"
    if comparison.significant:
        text, advised = f"The best configuration is {figures} ({evidence(comparison)}).", True
    elif advised := _is_promising(comparison) and (not tested or comparison.pairs < FEWEST_SIGNIFICANT_PAIRS):
        text = f"A gain is not proven, but try the best configuration: it was {figures}."
    else:
        figures += f" ({evidence(comparison)})" if tested else ""
        text = f"Keep the default: the gain is not significant. The best configuration was {figures}."
    if not tested:
        text += " That figure is from training and so optimistic"
        text += "." if spec.test else "; add test instances for a fair one."
    return _with_caveat(text, status, spec), advised


def _is_promising(comparison: Comparison) -> bool:
    return comparison.p_value < 2 * ALPHA and (comparison.interval is None or comparison.interval[0] > 1)


def gain(comparison: Comparison, spec: JobSpec) -> str:
    if comparison.default is None or comparison.best is None:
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
