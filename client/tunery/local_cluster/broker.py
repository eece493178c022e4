"""A RabbitMQ node whose every port is on loopback."""

import os
import socket
from pathlib import Path

import pika
from pika.adapters.utils.connection_workflow import AMQPConnectorException
from pika.exceptions import AMQPError

from tunery.local_cluster.daemon import LOOPBACK, Daemon, free_port

_ERLANG_FLAGS = "-kernel inet_dist_use_interface {127,0,0,1} +sbwt none +sbwtdcpu none +sbwtdio none"


class Broker:
    def __init__(self, programs: Path, folder: Path, port: int, password: str, settings: str = "") -> None:
        """`settings` are further lines for rabbitmq.conf."""
        self.port = port
        self.url = f"amqp://tunery:{password}@{LOOPBACK}:{port}/"
        self.node = Daemon(folder, "rabbitmq")
        self._port_mapper = Daemon(folder, "epmd")
        self._programs = programs
        self._home = folder / "rabbitmq"
        self._settings = (
            f"listeners.tcp.1 = {LOOPBACK}:{port}\n"
            f"distribution.listener.interface = {LOOPBACK}\n"
            "default_user = tunery\n"
            f"default_pass = {password}\n"
            f"{settings}\n"
        )

    def start(self) -> None:
        """Returns at once; see `wait`."""
        if self.node.pid:
            return
        self._home.mkdir(mode=0o700, exist_ok=True)
        (self._home / "rabbitmq.conf").write_text(self._settings)
        environment = self._environment()
        # Erlang would otherwise start a port mapper that detaches itself and stays.
        self._port_mapper.stop()
        self._port_mapper.start([self._programs / "epmd"], environment)
        self._port_mapper.wait_until(lambda: _accepts(int(environment["ERL_EPMD_PORT"])))
        self.node.start([self._programs / "rabbitmq-server"], environment)

    def wait(self) -> None:
        self.node.wait_until(self._takes_clients)

    def stop(self) -> None:
        self.node.stop()
        self._port_mapper.stop()

    def _takes_clients(self) -> bool:
        """Its port opens a moment earlier."""
        try:
            pika.Connection(pika.URLParameters(self.url)).close()
        except AMQPError, AMQPConnectorException, OSError:
            return False
        return True

    def _environment(self) -> dict[str, str]:
        return {
            "PATH": f"{self._programs}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
            "HOME": str(self._home),
            "LANG": "C.UTF-8",
            "ERL_EPMD_ADDRESS": LOOPBACK,
            "ERL_EPMD_PORT": str(free_port()),
            "ERL_FLAGS": _ERLANG_FLAGS,
            "ERL_CRASH_DUMP_SECONDS": "0",
            "RABBITMQ_NODENAME": "tunery@localhost",
            "RABBITMQ_DIST_PORT": str(free_port()),
            "RABBITMQ_CONFIG_FILE": str(self._home / "rabbitmq.conf"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(self._home / "enabled_plugins"),
            "RABBITMQ_MNESIA_BASE": str(self._home / "data"),
            "RABBITMQ_LOG_BASE": str(self._home),
            "RABBITMQ_LOGS": "-",
            "RABBITMQ_SCHEDULER_BIND_TYPE": "u",  # threads bound to cores would disturb pinned solvers
            "RUNNING_UNDER_SYSTEMD": "true",  # the start script then becomes the node, and not its parent
        }


def _accepts(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
