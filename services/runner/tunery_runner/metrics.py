"""The runner's Prometheus metrics. They are read when scraped, so a run pays nothing for them."""

from collections.abc import Iterator

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from tunery_proto.runs import RunStatus
from tunery_runner.service import Runner


class RunnerMetrics(Collector):
    def __init__(self, runner: Runner, pool: str) -> None:
        self._runner = runner
        self._pool = pool

    def collect(self) -> Iterator[Metric]:
        runner, cache, totals = self._runner, self._runner.cache, self._runner.totals
        gauge, counter = GaugeMetricFamily, CounterMetricFamily
        for kind, name, meaning, value in (
            (gauge, "cores", "Cores on offer.", runner.cores),
            (gauge, "busy_cores", "Cores that runs hold.", runner.busy_cores),
            (gauge, "cache_bytes", "Files in the RAM cache.", cache.used_bytes),
            (gauge, "cache_limit_bytes", "The size of the RAM cache.", cache.limit_bytes),
            (counter, "cache_hits", "Files that were in the cache.", cache.hits),
            (counter, "cache_misses", "Files that had to be fetched or copied.", cache.misses),
            (counter, "cache_evictions", "Files that made room for others.", cache.evictions),
            (counter, "run_cpu_seconds", "CPU time of ended runs.", totals.cpu_seconds),
            (counter, "run_wall_seconds", "Wall time of ended runs, times their cores.", totals.core_seconds),
            (counter, "returned_runs", "Runs handed back unmeasured.", totals.returned),
        ):
            family = kind(f"tunery_runner_{name}", meaning, labels=["pool"])
            family.add_metric([self._pool], value)
            yield family
        runs = counter("tunery_runner_runs", "Ended runs.", labels=["pool", "status"])
        for status in RunStatus:
            runs.add_metric([self._pool, status.value], totals.statuses[status])
        yield runs
