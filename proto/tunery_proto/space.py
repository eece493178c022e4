"""A parameter space as a document."""

from tunery_proto.base import Document


class SpaceSpec(Document):
    """The parameters, their conditions and the forbidden combinations."""
