"""Tunery's own configurator."""

from tunery_scheduler.configurators.roar import Roar


class Auto(Roar):
    slack_seconds: float = 0.01
