"""What each pool has and what is asked of it, for dashboards and autoscalers."""

from collections import Counter, defaultdict

from tunery_proto.api import PoolLoad
from tunery_scheduler.dispatch.backlog import Backlog
from tunery_scheduler.dispatch.dispatcher import Dispatcher


def pool_loads(dispatcher: Dispatcher) -> dict[str, PoolLoad]:
    pools: defaultdict[str, Counter[str]] = defaultdict(Counter, default=Counter())
    for member in dispatcher.fleet.members.values():
        if not member.offer.leaving:
            pools[member.offer.pool].update(runners=1, cores=member.offer.cores, busy_cores=member.used_cores)
    for backlog in dispatcher.backlogs.values():
        wanted = _wanted_runs(backlog)
        pools[backlog.needs.pool].update(
            running=backlog.placed, waiting=wanted - backlog.placed, wanted_cores=wanted * backlog.needs.cores
        )
    return {name: PoolLoad(**figures) for name, figures in sorted(pools.items())}


def _wanted_runs(backlog: Backlog) -> int:
    """A configurator asks only for as many runs as it has workers, so one that fills them all may want more.

    It is taken to want its job's `workers`, or else twice what it has: a pool grows while it is kept full.
    """
    tuning = backlog.job.active.tuning
    asked = backlog.placed + len(backlog.waiting)
    if asked < tuning.workers or not tuning.ledger.can_start:
        return asked
    limit = backlog.job.spec.workers or max(1, 2 * tuning.workers)
    return max(asked, int(min(limit, tuning.ledger.runs_left)))
