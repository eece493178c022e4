"""No search: measures the configurations that it is given. Final tests and validations are made of this."""

from itertools import islice
from typing import ClassVar

from pydantic import Field

from tunery_scheduler.configurators.base import Configurator
from tunery_scheduler.search.tuning import Tuning


class Given(Configurator):
    """Runs the `initial` configurations, or else the default, on the same pairs."""

    searches: ClassVar[bool] = False

    repetitions: int = Field(default=1, ge=1)
    """Seeds per instance, where the seed matters."""

    async def search(self, tuning: Tuning) -> None:
        configurations = list(dict.fromkeys(tuning.initial)) or [tuning.default]
        for pair in islice(tuning.pairs, self.repetitions * tuning.pairs.instances):
            # Side by side and in turns, so that a machine that drifts treats all alike.
            for configuration in configurations:
                if not configuration.has_measured(pair) and not configuration.disqualified:
                    await tuning.vacancy()
                    tuning.start(configuration, pair)
            configurations.reverse()
