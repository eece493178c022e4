"""What all documents and messages have in common."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Value = bool | int | float | str | None
"""One parameter's value. Categorical values that were read from text stay text."""

Values = dict[str, Value]
"""A configuration as users see it: the active parameters only."""

Seconds = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Document(BaseModel):
    """An immutable record that refuses unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True)


class Message(Document):
    """A document that travels on the bus. Each subclass has its own literal `type`."""

    version: Literal[1] = 1
