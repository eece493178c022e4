"""The sampler's inner loops. They allocate nothing, and take their chances from arrays drawn beforehand."""

import math

import numpy as np

from tunery_core.arrays import Floats, Integers
from tunery_core.forest.compiled import kernel

SCALES = np.array([0.004, 0.04, 0.12, 0.3, 0.7, 1.6])
"""How large a block's effects can be, in log cost."""


@kernel
def redraw_blocks(
    starts: Integers,
    rows: Integers,
    slots: Integers,
    shares: Floats,
    weights: Floats,
    gram: Floats,
    column_means: Floats,
    directions: Floats,
    information: Floats,
    prior_means: Floats,
    log_odds: Floats,
    precision: float,
    normals: Floats,
    gumbels: Floats,
    scratch: Floats,
    residuals: Floats,
    coefficients: Floats,
    scales: Integers,
) -> float:
    """Draw each block's scale and coefficients given all others. Returns the shift of the overall level.

    A block's `directions` are independent both under the prior and in the data, so every scale's evidence
    is a plain sum. The level moves with each block; otherwise a setting that nearly all runs share would stick.
    """
    width = coefficients.shape[1]
    pull, evidence, change = scratch[0], scratch[1], scratch[2]
    level = 0.0
    for row in range(len(residuals)):
        level += weights[row] * residuals[row]
    level /= weights.sum()
    for block in range(len(scales)):
        for slot in range(width):
            pull[slot] = 0.0
            for other in range(width):
                pull[slot] += gram[block, slot, other] * coefficients[block, other]
        for entry in range(starts[block], starts[block + 1]):
            weighted = weights[rows[entry]] * (residuals[rows[entry]] - level)
            pull[slots[entry]] += weighted * shares[entry, 0]
            pull[slots[entry] + 1] += weighted * shares[entry, 1]
        for direction in range(width):
            evidence[direction] = 0.0
            for slot in range(width):
                evidence[direction] += precision * directions[block, slot, direction] * pull[slot]

        best = -math.inf
        for index in range(len(SCALES)):
            scale, fit, volume = SCALES[index], 0.0, 1.0
            for direction in range(width):
                certainty = 1 + scale * scale * precision * information[block, direction]
                fit += (scale * evidence[direction] + prior_means[block, direction]) ** 2 / certainty
                volume *= certainty
            score = log_odds[block, index] + gumbels[block, index] + 0.5 * (fit - math.log(volume))
            if score > best:
                best, scales[block] = score, index

        scale = SCALES[scales[block]]
        for direction in range(width):
            certainty = 1 + scale * scale * precision * information[block, direction]
            mean = (scale * evidence[direction] + prior_means[block, direction]) / certainty
            evidence[direction] = scale * (mean + normals[block, direction] / math.sqrt(certainty))
        for slot in range(width):
            drawn = 0.0
            for direction in range(width):
                drawn += directions[block, slot, direction] * evidence[direction]
            change[slot] = drawn - coefficients[block, slot]
            coefficients[block, slot] = drawn
            level -= column_means[block, slot] * change[slot]
        for entry in range(starts[block], starts[block + 1]):
            slot = slots[entry]
            residuals[rows[entry]] -= shares[entry, 0] * change[slot] + shares[entry, 1] * change[slot + 1]
    for row in range(len(residuals)):
        residuals[row] -= level
    return float(level)
