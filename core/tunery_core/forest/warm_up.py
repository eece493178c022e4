"""Compiling ahead of need: `python -m tunery_core.forest.warm_up` fills the cache of an image."""

import numpy as np

from tunery_core.forest.ensemble import Forest, ForestSettings, Inputs, TrainingSet


def warm_up() -> None:
    """Compile every kernel, or load it from the cache."""
    inputs, responses = Inputs(np.eye(2), np.zeros(2, np.int64)), np.arange(2.0)
    pairs = np.eye(2, dtype=np.int64)
    training = TrainingSet.of(inputs, inputs, pairs, responses)
    forest = Forest.grow(training, responses, ForestSettings(trees=2), seed=1)
    forest.predict(training.codes[0], pairs)
    forest.averaged().predict(inputs.rows)


if __name__ == "__main__":
    warm_up()
