"""The same model in ranger and in scikit-learn: 500 trees, half of the inputs per split, nodes of 10 runs."""

import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.peers.setups import installed
from tunery_core.arrays import Floats, Integers
from tunery_core.run_table import Runs
from tunery_core.space import Space

RANGER = """
library(ranger)
load <- function(name, columns) as.data.frame(matrix(readBin(name, "double", 1e8), ncol = columns, byrow = TRUE))
categorical <- scan("categorical", quiet = TRUE) > 0
columns <- length(categorical)
x <- load("train", columns); asked <- load("asked", columns); y <- load("responses", 1)[[1]]
for (column in which(categorical)) {
  levels <- sort(unique(c(x[[column]], asked[[column]])))
  x[[column]] <- factor(x[[column]], levels); asked[[column]] <- factor(asked[[column]], levels)
}
cpu <- function(work) sum(system.time(work)[1:2])
fit <- cpu(forest <- ranger(x = x, y = y, num.trees = 500, mtry = ceiling(columns / 2), min.node.size = 10,
  respect.unordered.factors = "order", oob.error = FALSE, num.threads = 1, seed = 1, verbose = FALSE))
score <- cpu(predicted <- predict(forest, asked, num.threads = 1, verbose = FALSE)$predictions)
writeBin(c(fit, score, predicted), "outcome")
"""


class Outcome(NamedTuple):
    fit_seconds: float
    score_seconds: float
    scores: Floats


def _rows(space: Space, vectors: Floats, instances: Floats) -> Floats:
    """Inactive parameters get a category of their own, or twice the upper bound."""
    inactive = np.where(space.categorical, space.levels, 2)
    return np.column_stack([np.where(np.isnan(vectors), inactive, space.to_unit(vectors)), instances])


def _asked(space: Space, candidates: Floats, instances: Floats) -> Floats:
    return _rows(space, candidates.repeat(len(instances), axis=0), np.tile(instances, len(candidates)))


def _responses(runs: Runs) -> Floats:
    return np.log(np.maximum(runs.costs, 1e-3))


def ranger(space: Space, runs: Runs, candidates: Floats, instances: Integers) -> Outcome:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _rows(space, runs.vectors[runs.configurations], runs.instances).tofile(folder / "train")
        _asked(space, candidates, instances).tofile(folder / "asked")
        _responses(runs).tofile(folder / "responses")
        np.savetxt(folder / "categorical", [*space.categorical, True])
        (folder / "fit.R").write_text(RANGER)
        subprocess.run([installed("r/bin/Rscript"), "fit.R"], cwd=folder, check=True)
        outcome = np.fromfile(folder / "outcome")
    return Outcome(outcome[0], outcome[1], outcome[2:].reshape(len(candidates), -1).mean(axis=1))


def scikit_learn(space: Space, runs: Runs, candidates: Floats, instances: Integers) -> Outcome:
    """It has no categories, so they keep their declared order, and instances are ordered by mean response."""
    from sklearn.ensemble import RandomForestRegressor

    responses, counts = _responses(runs), np.bincount(runs.instances, minlength=runs.instance_count)
    hardness = np.bincount(runs.instances, responses, runs.instance_count) / np.maximum(counts, 1)
    rows = _rows(space, runs.vectors[runs.configurations], hardness[runs.instances])
    asked = _asked(space, candidates, hardness[instances]).astype(np.float32)
    forest = RandomForestRegressor(
        500, max_features=-(-rows.shape[1] // 2), min_samples_split=10, random_state=1
    )
    start = time.process_time()
    forest.fit(rows, responses)
    fitted = time.process_time()
    scores = forest.predict(asked).reshape(len(candidates), -1).mean(axis=1)
    return Outcome(fitted - start, time.process_time() - fitted, scores)


PEERS = {"ranger": ranger, "scikit-learn": scikit_learn}
