"""The transport between services."""

from tunery_core.bus.rabbitmq.bus import RabbitBus

__all__ = ["RabbitBus"]
