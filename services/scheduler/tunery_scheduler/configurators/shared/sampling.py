"""Endless supplies of configurations, drawn a matrix at a time."""

from collections.abc import Iterator

from tunery_scheduler.search.history import Configuration
from tunery_scheduler.search.tuning import Tuning

BATCH = 128


def random_configurations(tuning: Tuning) -> Iterator[Configuration]:
    while True:
        for vector in tuning.space.sample(tuning.rng, BATCH):
            yield tuning.configuration(vector)
