"""ROAR: random challengers, raced against the incumbent (Hutter, Hoos and Leyton-Brown, 2011)."""

from itertools import chain

from tunery_scheduler.configurators.shared.intensification import Intensifier, Intensifying
from tunery_scheduler.configurators.shared.sampling import random_configurations
from tunery_scheduler.search.tuning import Tuning


class Roar(Intensifying):
    async def search(self, tuning: Tuning) -> None:
        intensifier = Intensifier(tuning, self)
        for challenger in chain(tuning.starting_points, random_configurations(tuning)):
            await tuning.vacancy()
            tuning.spawn(intensifier.race(challenger))
