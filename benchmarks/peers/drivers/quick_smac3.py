"""Equivalents of SMAC3's slowest bookkeeping. Importing this puts three of them in place."""

import numpy as np
from ConfigSpace import Configuration
from smac.intensifier import Intensifier
from smac.main.config_selector import ConfigSelector
from smac.model.random_forest.random_forest import EPMRandomForest


class QuickIntensifier(Intensifier):
    """Makes the same decisions, but works out a batch's cap once, not once for each of up to 2,000 trials."""

    _batch = _cap = None

    def _get_adaptivecapping_budget(self, challenger, on_keys):
        if on_keys is not self._batch:
            self._batch, self._cap = on_keys, super()._get_adaptivecapping_budget(challenger, on_keys)
        return self._cap

    def get_rejected_configs(self):
        return _Rejected(self)


class _Rejected:
    """Only ever asked what it contains."""

    def __init__(self, intensifier):
        self._history, self._ids = intensifier.runhistory, set(intensifier._rejected_config_ids)

    def __contains__(self, configuration):
        return (
            self._history.has_config(configuration)
            and self._history.get_config_id(configuration) in self._ids
        )


class QuickSelector(ConfigSelector):
    """Predicts all evaluated configurations in one call."""

    def _get_x_best(self, configurations):
        costs = self._model.predict_marginalized(configurations)[0][:, 0]
        return configurations[costs.argmin()], costs.min()


def remembered_hash(configuration, compute=Configuration.__hash__):
    if "_hash" not in vars(configuration):
        configuration._hash = compute(configuration)
    return configuration._hash


def means_over_instances(forest, configurations, features, _log_y):
    """The same figures from one call per tree, not one per tree and instance."""
    rows = np.hstack(
        [np.repeat(configurations, len(features), 0), np.tile(features, (len(configurations), 1))]
    )
    rows = rows.astype(np.float32)
    predictions = np.array([tree.predict(rows, check_input=False) for tree in forest.estimators_])
    return predictions.reshape(len(predictions), len(configurations), -1).mean(axis=2).T


def quick_equality(configuration, other, compare=Configuration.__eq__):
    return configuration is other or (hash(configuration) == hash(other) and compare(configuration, other))


Configuration.__hash__, Configuration.__eq__ = remembered_hash, quick_equality
EPMRandomForest.predict_marginalized_over_instances_batch = means_over_instances
