"""What a configurator is, and how one is found by its name."""

from abc import abstractmethod
from functools import cache
from importlib.metadata import EntryPoints, entry_points
from typing import ClassVar

from pydantic import ValidationError

from tunery_core.errors import InputError, suggest
from tunery_proto.base import Document
from tunery_proto.jobs import ConfiguratorChoice
from tunery_scheduler.search.tuning import Tuning


class Configurator(Document):
    """A search method. Its fields are its settings; its state lives in `search`."""

    discrete: ClassVar[bool] = False
    """Whether it needs the discretised space."""
    searches: ClassVar[bool] = True
    """False if the job should make exactly the runs that it asks for, and no checks with the default."""

    @abstractmethod
    async def search(self, tuning: Tuning) -> None:
        """Search for as long as there is something new to try. `Tuning` has the rules."""


@cache
def installed() -> EntryPoints:
    return entry_points(group="tunery.configurators")


def load_configurator(choice: ConfiguratorChoice) -> Configurator:
    name = choice.name.lower()
    if name not in installed().names:
        raise InputError(
            f"there is no configurator '{choice.name}'", suggest(name, sorted(installed().names))
        )
    kind: type[Configurator] = installed()[name].load()
    try:
        return kind.model_validate(choice.settings)
    except ValidationError as error:
        problem = error.errors()[0]
        setting = ".".join(map(str, problem["loc"]))
        if problem["type"] == "extra_forbidden":
            remedy = suggest(setting, kind.model_fields) if kind.model_fields else "It has no settings."
            raise InputError(f"configurator {name} has no setting '{setting}'", remedy) from None
        raise InputError(f"configurator {name}, setting '{setting}': {problem['msg']}") from None
