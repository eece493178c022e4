"""The runner as a service of its own."""

import logging

from prometheus_client import REGISTRY

from tunery_core.service.frame import service
from tunery_core.service.settings import ServiceSettings
from tunery_runner.metrics import RunnerMetrics
from tunery_runner.service import Runner
from tunery_runner.settings import RunnerSettings

log = logging.getLogger(__name__)

_IDLE_CHECK_SECONDS = 0.25


class RunnerServiceSettings(RunnerSettings, ServiceSettings):  # type: ignore[misc]  # both have a model_config
    """TUNERY_CORES, TUNERY_POOL and so on."""


def serve(
    port: int | None = None,
    *,
    cores: int | None = None,
    pool: str | None = None,
    idle_exit: float | str | None = None,
) -> None:
    settings = RunnerServiceSettings.load(listen_port=port, cores=cores, pool=pool, idle_exit=idle_exit)
    with service("runner", settings) as frame:
        runner = Runner(frame.bus, settings)
        runner.start()
        try:
            REGISTRY.register(RunnerMetrics(runner, settings.pool))
            log.info("taking runs", extra={"runner": runner.id, "pool": settings.pool, "cores": runner.cores})
            while not frame.stopping.wait(_IDLE_CHECK_SECONDS):
                if settings.idle_exit and runner.idle_seconds >= settings.idle_exit:
                    log.info("leaving, for want of runs")
                    frame.stopping.set()
        finally:
            runner.stop()
