"""Reading and writing spaces: PCS, irace, ConfigSpace, and Tunery's own YAML."""

from tunery_core.space_formats.configspace import from_configspace, to_configspace
from tunery_core.space_formats.configurations import read_configurations, with_default
from tunery_core.space_formats.inline import inline_space
from tunery_core.space_formats.reading import read_space

__all__ = [
    "from_configspace",
    "inline_space",
    "read_configurations",
    "read_space",
    "to_configspace",
    "with_default",
]
