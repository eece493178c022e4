"""The analyzer as a process of its own."""

from tunery_analyzer.service import Analyzer
from tunery_core.service.frame import service
from tunery_core.service.settings import ServiceSettings


def serve(port: int | None = None) -> None:
    with service("analyzer", ServiceSettings.load(listen_port=port)) as frame:
        analyzer = Analyzer(frame.bus)
        analyzer.start()
        frame.stopping.wait()
        analyzer.stop()
