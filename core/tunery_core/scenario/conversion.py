"""Another tool's scenario, written as scenario.yaml."""

import os
from pathlib import Path

import yaml

from tunery_core.errors import InputError
from tunery_core.scenario.keys import ScenarioKeys
from tunery_core.scenario.loading import MAX_BYTES, translate, with_paths
from tunery_core.text_files import read_text


def convert_scenario(path: Path, folder: Path, configurator: str | None = None) -> tuple[str, list[str]]:
    """The text for a file in `folder`, and the notices. The files that it names need not be there."""
    translation = translate(read_text(path, MAX_BYTES), path, configurator, workers=None)
    if translation is None:
        raise InputError("this is no scenario of another tool", "Those have lines of key = value.", file=path)
    mapping = with_paths(translation.mapping, lambda named: os.path.relpath(named, folder.resolve()))
    mapping["name"] = path.resolve().parent.name
    ordered = {key: mapping[key] for key in ScenarioKeys.model_fields if key in mapping}
    return yaml.safe_dump(ordered, sort_keys=False, width=10_000, allow_unicode=True), translation.notices
