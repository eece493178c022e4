"""Why the scheduler turns a request down."""

from collections.abc import Iterator
from contextlib import contextmanager

from tunery_core.errors import InputError, TuneryError


class FieldError(InputError):
    """Bad input in one field of a posted document."""

    def __init__(self, location: tuple[str | int, ...], cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.location = location


@contextmanager
def in_field(*location: str | int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise FieldError(location, error.cause, error.remedy) from None


class ConflictError(InputError):
    """The request does not go with what is already there."""


class TooManyJobsError(TuneryError):
    pass


class UnavailableError(TuneryError):
    """It may work in a moment."""
