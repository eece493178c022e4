"""Targets whose runs are computed by a model."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from tunery_proto.base import Document
from tunery_proto.files import File
from tunery_proto.space import SpaceSpec

Share = Annotated[float, Field(ge=0, le=1)]


class Landscape(Document):
    """A made-up solver with its space and instances. The same settings always give the same one."""

    model: Literal["landscape"] = "landscape"
    seed: int = Field(default=1, ge=0, lt=2**32)
    objective: Literal["runtime", "quality"] = "runtime"

    parameters: int = Field(default=20, ge=1, le=1000)
    important: int | None = Field(default=None, ge=1)
    """How many parameters have a large effect; by default 1.5 × the square root of their number."""
    categorical: Share = 0.5
    conditional: Share = 0.2
    forbidden: int = Field(default=0, ge=0, le=20)
    """Forbidden pairs of categorical values."""

    headroom: float = Field(default=5, ge=1, le=1000)
    """Roughly how many times faster the best configuration is; at 1, nothing beats the default."""
    fragility: float = Field(default=5, ge=1, le=1000)
    """Roughly how many times slower a run gets when the well-set parameters are drawn at random."""
    interactions: Share = 0.3
    """The share of the headroom that takes several changes at once."""
    crash_regions: int = Field(default=0, ge=0, le=20)
    timeout_regions: int = Field(default=0, ge=0, le=20)

    train: int = Field(default=50, ge=1, le=10_000)
    test: int = Field(default=50, ge=0, le=10_000)
    features: bool = False
    """Whether the scenario has instance features."""
    median_seconds: float = Field(default=5, ge=1e-3, le=1e6)
    """The default's time on a typical instance."""
    hardness_spread: float = Field(default=1, ge=0, le=3)
    """The standard deviation of log time over instances."""
    families: int = Field(default=1, ge=1, le=20)
    """Kinds of instance, which prefer different settings."""
    misleading: Share = 0
    """The share of the headroom on which cheap and hard instances disagree."""

    noise: float = Field(default=0.3, ge=0, le=3)
    """The standard deviation of log time over seeds."""
    heavy_tail: Share = 0.02
    """The chance that a run is unlucky and takes many times as long."""

    @model_validator(mode="after")
    def _has_enough_parameters(self) -> Self:
        if self.important is not None and self.important > self.parameters:
            raise ValueError("important cannot exceed parameters")
        return self


class RecordedRuns(Document):
    """A forest fitted to a run table."""

    model: Literal["runs"] = "runs"
    runs: File
    """CSV as `tunery export` writes it, gzipped if its name ends in .gz."""
    space: SpaceSpec
    objective: Literal["runtime", "quality"] = "runtime"
    maximize: bool = False


class SimulatedTarget(Document):
    """A model that stands in for a solver, on a virtual clock."""

    kind: Literal["simulated"] = "simulated"
    solver: Annotated[Landscape | RecordedRuns, Field(discriminator="model")] = Landscape()
