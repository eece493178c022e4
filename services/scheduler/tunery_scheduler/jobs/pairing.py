"""A configuration beside the default, on the pairs that both have run."""

from tunery_core.comparison import compare_paired
from tunery_proto.jobs import Comparison
from tunery_scheduler.search.history import Configuration
from tunery_scheduler.search.pairs import Pair
from tunery_scheduler.search.tuning import Tuning


def beside_default(
    tuning: Tuning, chosen: Configuration, *, is_test: bool, with_statistics: bool = True
) -> Comparison | None:
    """`chosen` may belong to another search of the same job."""
    best = tuning.configuration(chosen.vector)
    baseline = tuning.default if tuning.space.has_default else best
    pairs = [pair for pair in best.measured if baseline.has_measured(pair)]
    if is_test:
        pairs += _lost_unfinished(best, baseline) + _lost_unfinished(baseline, best)
    if not pairs:
        return None
    before, after = ([each.results[pair].cost for pair in pairs] for each in (baseline, best))
    comparison = compare_paired(before, after, sign=tuning.scoring.sign, with_statistics=with_statistics)
    if best.disqualified:
        return comparison.model_copy(update={"significant": False, "p_value": 1.0})
    if not tuning.space.has_default:
        return comparison.model_copy(update={"default": None, "speedup": None, "interval": None})
    return comparison


def _lost_unfinished(loser: Configuration, winner: Configuration) -> list[Pair]:
    """The test's limit cuts the slowest runs short. Left out, they would flatter whoever has them."""
    return [
        pair
        for pair, run in loser.results.items()
        if run.capped and winner.has_measured(pair) and run.cost > winner.results[pair].cost
    ]
