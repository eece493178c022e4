"""Keeps a fault in one job from ending the scheduler, and all other jobs with it."""

import logging
import traceback
from collections.abc import Callable

from tunery_proto.runs import Failure

log = logging.getLogger(__name__)


def failure_of(error: Exception) -> Failure:
    output = "".join(traceback.format_exception(error))
    return Failure(reason=f"The scheduler could not go on with this job: {error}", output=output)


class Fuse:
    def __init__(self) -> None:
        self.failure: Failure | None = None

    def guard[**P, T](self, action: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T | None:
        """Once one action has raised, no more are made, and the next commit ends the job as failed."""
        if self.failure is None:
            try:
                return action(*args, **kwargs)
            except Exception as error:
                log.exception("a job failed in the scheduler")
                self.failure = failure_of(error)
        return None
