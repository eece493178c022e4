"""Tunery's own configurator: every run tries something new and teaches a model; a race has the last word."""

from tunery_scheduler.configurators.auto.search import Auto

__all__ = ["Auto"]
