"""The three Grafana dashboards."""

import json
from functools import partial
from pathlib import Path

from grafana_foundation_sdk.builders.dashboard import Dashboard
from grafana_foundation_sdk.cog.encoder import JSONEncoder

from deploy.chart import CHART, as_json
from deploy.panels import Panel, board, chart, choice, number, scoped


def job() -> Dashboard:
    q = partial(scoped, matchers='job_id="$job_id"')
    progress, running = q("max(tunery_job_progress{})"), q("max(tunery_job_running{})")
    default, best = q("max(tunery_job_default_cost{})"), q("max(tunery_job_best_cost{})")
    optimistic = (
        "Means over the training runs that both have had, so optimistic. The report has the test's result."
    )
    panels: list[Panel] = [
        number("Budget spent", progress, "percentunit"),
        number("Incumbent's cost, of the default's", f"{best} / ({default} > 0)", "percentunit", optimistic),
        number("Runs", q("sum(tunery_job_runs{})")),
        number("Configurations", q("max(tunery_job_configurations{})")),
        number("Solver time", q("max(tunery_job_solver_seconds{})"), "s"),
        number("Running", running),
        chart("Incumbent against default", {"default": default, "incumbent": best}, note=optimistic),
        chart("Budget spent", {"spent": progress}, "percentunit"),
        chart("Runs by status", {"{{status}}": q("max by (status) (tunery_job_runs{})")}),
        chart("Runs in flight", {"running": running}),
    ]
    return board("job", panels, choice("job_id", scoped("tunery_job_progress{}")))


def fleet() -> Dashboard:
    q = partial(scoped, matchers='pool=~"$pool"')

    def by_pool(series: str) -> str:
        return q(f"sum by (pool) ({series})")

    cores = {
        "{{pool}} busy": by_pool("tunery_runner_busy_cores{}"),
        "{{pool}} offered": by_pool("tunery_runner_cores{}"),
        "{{pool}} wanted": by_pool("tunery_pool_wanted_cores{}"),
    }
    noise = q(
        "topk(10, rate(tunery_runner_run_wall_seconds_total{}[5m])"
        " / (rate(tunery_runner_run_cpu_seconds_total{}[5m]) > 0))"
    )
    cache = {
        "{{pool}} used": by_pool("tunery_runner_cache_bytes{}"),
        "{{pool}} limit": by_pool("tunery_runner_cache_limit_bytes{}"),
    }
    traffic = {
        f"{{{{pool}}}} {event}": by_pool(f"rate(tunery_runner_cache_{event}_total{{}}[_])")
        for event in ("hits", "misses", "evictions")
    }
    panels: list[Panel] = [
        number("Runners", q("sum(tunery_pool_runners{})")),
        number("Cores", q("sum(tunery_pool_cores{})")),
        number("Busy cores", q("sum(tunery_pool_busy_cores{})")),
        number("Waiting runs", q('sum(tunery_pool_runs{state="waiting"})')),
        number("Open jobs", scoped('sum(tunery_jobs{state=~"searching|testing"})')),
        number("Jobs without a runner", scoped("sum(tunery_jobs_unserved{})"), note="Their status says why."),
        chart("Cores", cores),
        chart("Queue depth", {"{{pool}} {{state}}": q("sum by (pool, state) (tunery_pool_runs{})")}),
        chart(
            "Wall time by CPU time, the ten worst runners",
            {"{{pod}}": noise},
            note="Near 1 on a quiet node. More means shared cores, or a solver that waits.",
        ),
        chart(
            "Ended runs", {"{{status}}": q("sum by (status) (rate(tunery_runner_runs_total{}[_]))")}, "ops"
        ),
        chart("RAM cache", cache, "bytes"),
        chart("RAM cache traffic", traffic, "ops", "Steady evictions call for a larger ramDisk."),
    ]
    pools = choice("pool", scoped("tunery_pool_cores{}")).multi(True).include_all(True).all_value(".+")
    return board("fleet", panels, pools)


def services() -> Dashboard:
    q = scoped

    def slowest(histogram: str, label: str) -> str:
        return q(f"histogram_quantile(0.95, sum by (le, {label}) (rate({histogram}_bucket{{}}[5m])))")

    def rate(counter: str, label: str) -> dict[str, str]:
        return {f"{{{{{label}}}}}": q(f"sum by ({label}) (rate({counter}{{}}[_]))")}

    def lately(series: str) -> str:
        return q(f"round(sum(increase({series}[$__range])))")

    commit = q(
        "sum(rate(tunery_scheduler_commit_seconds_total{}[_]))"
        " / (sum(rate(tunery_scheduler_commits_total{}[_])) > 0)"
    )
    load = q("max(rate(tunery_scheduler_busy_seconds_total{}[_]))")
    errors = lately('tunery_http_requests_total{status=~"5..", route!="readyz"}')
    panels: list[Panel] = [
        number("Working schedulers", q("sum(tunery_scheduler_active{})")),
        number("Services down", q("sum(1 - up{})")),
        number("Services without the broker", q("sum(1 - tunery_bus_connected{})")),
        number("Server errors", f"{errors} or 0 * {q('sum(tunery_scheduler_active{})')}"),
        number("Retried runs", lately("tunery_scheduler_retried_runs_total{}")),
        number("Dead letters", lately("tunery_bus_dead_letters_total{}")),
        chart(
            "API latency, 95th percentile",
            {"{{route}}": slowest("tunery_http_request_seconds", "route")},
            "s",
        ),
        chart("API answers", rate("tunery_http_requests_total", "status"), "reqps"),
        chart("Scheduler's load", {"busy": load}, "percentunit", "Near 100%, more runners will not help."),
        chart("Time for a commit to the journal", {"mean": commit}, "s"),
        chart(
            "Surrogate's latency, 95th percentile",
            {"{{kind}}": slowest("tunery_surrogate_answer_seconds", "kind")},
            "s",
        ),
        chart("Surrogate's answers", rate("tunery_surrogate_requests_total", "outcome"), "reqps"),
        chart(
            "Analyzer's latency, 95th percentile",
            {"analysis": slowest("tunery_analyzer_request_seconds", "component")},
            "s",
        ),
        chart("Analyses so far", {"{{outcome}}": q("sum by (outcome) (tunery_analyzer_requests_total{})")}),
        chart("Messages published", rate("tunery_bus_published_total", "component"), "ops"),
        chart("Dead letters", rate("tunery_bus_dead_letters_total", "component"), "ops"),
    ]
    return board("services", panels)


def files() -> dict[Path, str]:
    boards = (build().build() for build in (job, fleet, services))
    return {
        CHART / f"files/dashboards/{each.uid}.json": as_json(json.loads(JSONEncoder().encode(each)))
        for each in boards
    }
