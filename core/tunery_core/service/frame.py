"""The life of a service process.

```python
with service("surrogate", ServiceSettings.load(listen_port=port)) as frame:
    worker = Surrogate(frame.bus)
    frame.stopping.wait()
    worker.close()
```
"""

import logging
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from tunery_core.bus.interface import Bus
from tunery_core.bus.rabbitmq import RabbitBus
from tunery_core.service.credentials import hide_credentials
from tunery_core.service.logs import log_as_json
from tunery_core.service.probes import listen_on, serve_probes
from tunery_core.service.settings import ServiceSettings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Frame:
    bus: Bus
    stopping: threading.Event
    """Set by SIGTERM or SIGINT; a service may set it itself."""

    def ready(self) -> bool:
        return self.bus.connected and not self.stopping.is_set()


@contextmanager
def service_without_probes(role: str, settings: ServiceSettings) -> Iterator[Frame]:
    """Enter on the main thread. Leaving waits briefly for the broker to confirm the last messages."""
    hide_credentials()
    log_as_json(role, settings.log_level)
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    with closing(RabbitBus(settings.broker_url.get_secret_value(), role, settings.broker_ca_file)) as bus:
        yield Frame(bus, stopping)
    log.info("stopped")


@contextmanager
def service(
    role: str, settings: ServiceSettings, prepare: Callable[[], None] | None = None
) -> Iterator[Frame]:
    """The same with probes and metrics, on any free port unless one is set. Not ready until `prepare` ends."""
    prepared = threading.Event()
    with (
        listen_on(settings.listen_host, settings.listen_port or 0) as listener,
        service_without_probes(role, settings) as frame,
        serve_probes(listener, lambda: prepared.is_set() and frame.ready()),
    ):
        log.info("listening", extra={"host": settings.listen_host, "port": listener.getsockname()[1]})
        if prepare:
            prepare()
        prepared.set()
        yield frame
