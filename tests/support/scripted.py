"""Single steps of a configurator, run in a job whose costs a test writes down."""

from typing import ClassVar
from unittest.mock import patch

from tests.support.simulated import play, simulated_spec
from tunery_core.space_formats import inline_space
from tunery_proto.files import Instance
from tunery_proto.jobs import Budget
from tunery_scheduler.configurators.base import Configurator


def run_script(script, times, objective="runtime", cutoff=100, **changes):
    """Await `script(tuning, named)`; returns its result, and the runs as (name, instance, seconds, status).

    `times` has each configuration's costs by its name, in the order of `tuning.pairs`; None is a crash. The
    first is the default. Instances are numbered in that order too.
    """
    names, outcome = list(times), {}

    class Scripted(Configurator):
        searches: ClassVar[bool] = False

        async def search(self, tuning):
            outcome["places"] = {pair.instance: place for place, pair in enumerate(tuning.pairs)}
            named = {name: tuning.configuration(tuning.space.vector({"name": name})) for name in names}
            outcome["result"] = await script(tuning, named)

    spec = simulated_spec(
        landscape={"objective": objective},
        space=inline_space({"name": {"values": names, "default": names[0]}}),
        train=tuple(Instance(name=str(number)) for number in range(len(times[names[0]]))),
        test=(),
        deterministic=True,
        cutoff=cutoff,
        **{"budget": Budget(runs=10_000)} | changes,
    )
    with patch("tunery_scheduler.jobs.job.load_configurator", return_value=Scripted()):
        job = play(spec, lambda values, instance, _: times[values["name"]][outcome["places"][int(instance)]])
    assert not job.search.failure, job.search.failure.output
    runs = [
        (
            name_of(job.search.tuning, run.configuration),
            outcome["places"][run.pair.instance],
            run.seconds,
            run.status,
        )
        for run in job.search.tuning.history.runs
    ]
    return outcome["result"], [
        (name, at, round(seconds, 6), status.value) for name, at, seconds, status in runs
    ]


def name_of(tuning, configuration):
    return tuning.space.values(configuration.vector)["name"]


def runs_of(name, runs):
    """Its runs' seconds and statuses."""
    return [(seconds, status) for who, _, seconds, status in runs if who == name]
