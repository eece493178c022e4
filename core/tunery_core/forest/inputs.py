"""Configurations and instance features as the forest's inputs."""

import numpy as np

from tunery_core.arrays import Flags, Floats
from tunery_core.forest.ensemble import Inputs
from tunery_core.space import Space
from tunery_proto.jobs import Features


def configuration_inputs(space: Space, vectors: Floats) -> Inputs:
    return Inputs(space.to_unit(vectors), np.where(space.categorical, space.levels, 0).astype(np.int64))


def with_declared_order(inputs: Inputs) -> Inputs:
    """Each column of three or more categories once more, as a number. Their order often means something."""
    many = np.flatnonzero(inputs.levels > 2)
    rows = np.concatenate([inputs.rows, (inputs.rows[:, many] + 0.5) / inputs.levels[many]], axis=1)
    return Inputs(rows, np.concatenate([inputs.levels, np.zeros_like(many)]))


def numeric_inputs(columns: Floats) -> Inputs:
    spans = np.ptp(columns, axis=0)
    scaled = (columns - columns.min(axis=0)) / np.where(spans > 0, spans, 1)
    return Inputs(scaled, np.zeros(columns.shape[1], np.int64))


def principal_components(features: Features | None, seen: Flags, most: int) -> Floats:
    """One row per instance. Features that are constant on the `seen` ones go; a missing value is the mean."""
    if features is None or not features.names:
        return np.zeros((len(seen), 0))
    matrix = np.array(features.rows, np.float64)
    matrix[~np.isfinite(matrix)] = np.nan
    matrix = matrix[:, np.fmax.reduce(matrix[seen], axis=0) > np.fmin.reduce(matrix[seen], axis=0)]
    matrix /= np.nanmax(np.abs(matrix), axis=0)
    matrix = np.nan_to_num((matrix - np.nanmean(matrix[seen], axis=0)) / np.nanstd(matrix[seen], axis=0))
    if matrix.shape[1] < most:
        return np.asarray(matrix)
    _, strengths, directions = np.linalg.svd(matrix[seen], full_matrices=False)
    directions = directions[:most][strengths[:most] > 1e-8 * strengths[0]]
    # A direction's sign and last digits depend on the machine; answers must not.
    leading = directions[np.arange(len(directions)), np.abs(directions).round(6).argmax(axis=1)]
    return np.asarray((matrix @ (directions.T * np.sign(leading))).round(6))
