"""Targets whose runs are computed by a model."""

from typing import Literal

from tunery_proto.base import Document


class SimulatedTarget(Document):
    """A model that stands in for a solver, on a virtual clock."""

    kind: Literal["simulated"] = "simulated"
