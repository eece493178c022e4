"""Moving a fit's scales and traits towards those under which its runs are likeliest."""

import numpy as np

from tunery_core.arrays import Floats
from tunery_surrogate.effects.axes import Numbers
from tunery_surrogate.effects.fitting import Fit
from tunery_surrogate.effects.scales import GENERAL
from tunery_surrogate.effects.traits import LOADING_SPREADS, NOISE_SPREADS, Traits, revised


def learn(fit: Fit, rng: np.random.Generator | None) -> None:
    """One step; shaken, if there is an `rng`."""
    gain = covariance_slopes(fit, np.outer(fit.weights, fit.weights))
    complexity = covariance_slopes(fit, fit.whitening.T @ fit.whitening)

    # The expected harm is a mean, which pulls on the effects' scales and on its own share of them.
    pulls = fit.kernel.harms * ((fit.weights * fit.loadings) @ fit.points.distances)
    gain[: len(pulls)] += pulls
    gain[fit.scales.place("all")] += pulls.sum()
    harm = fit.scales.place("harm")
    complexity[harm] = ((fit.whitening @ (fit.likeness.harm * fit.loadings)) ** 2).sum() / 2
    gain[harm] = pulls.sum() + complexity[harm]

    hardness = fit.hardness.at(fit.levels)
    traits = (
        Traits(_loadings(fit, hardness), _noises(fit, hardness)) if fit.ingredients.traits else fit.traits
    )
    fit.adopt(fit.scales.moved(gain, complexity, rng), traits)


def covariance_slopes(fit: Fit, matrix: Numbers) -> Floats:
    """For each log scale, half the sum of `matrix` times the covariance's derivative."""
    kernel, hardness = fit.kernel, fit.hardness
    common, specific = matrix * fit.sharing[0], matrix * fit.sharing[1]
    joint = (common + specific) * fit.joint
    by_instance = fit.membership.T @ ((matrix * fit.likeness.specific) @ fit.membership)
    general = {
        "harm": 0,
        "joint": joint.sum(),
        "reach": np.vdot(joint, fit.exponents),
        "trend": np.vdot(by_instance, hardness.trends),
        "own": hardness.own_variance * np.trace(by_instance),
        "noise": matrix.diagonal() @ fit.noises[fit.data.instances] ** 2,
    }
    np.einsum("rr->r", joint)[:] -= joint.sum(axis=1)
    common += kernel.reach * joint
    of_common, of_specific = (
        np.bincount(fit.axes.owners, np.einsum("rc,rc->c", part @ runs, runs), fit.scales.parameters)
        for part, runs in ((common, kernel.common), (specific, kernel.specific))
    )
    general["all"] = of_common.sum() + of_specific.sum()
    return np.concatenate([of_common + of_specific, of_specific, [general[name] for name in GENERAL]])


def _noises(fit: Fit, hardness: Floats) -> Floats:
    """Failures are left out: an instance that shows them must not be written off as noisy."""
    gain = fit.noises**2 * np.bincount(fit.data.instances, fit.weights**2 * ~fit.data.failed)
    complexity = fit.noises**2 * np.bincount(fit.data.instances, fit.precisions * ~fit.data.failed)
    curvatures = 2 * np.maximum(gain, complexity)
    return revised(fit.traits.noises, gain - complexity, curvatures, hardness, NOISE_SPREADS)


def _loadings(fit: Fit, hardness: Floats) -> Floats:
    """An instance feels more than was thought if its residuals follow the fitted effects."""
    instances = fit.data.instances
    effects = fit.values - fit.levels[instances] - fit.variances * fit.weights
    usual = np.bincount(instances, effects / fit.variances) / np.bincount(instances, 1 / fit.variances)
    gain = (fit.weights * effects) @ fit.membership
    # The degrees of freedom that the fit spends on each instance, less the one for its level.
    complexity = np.maximum(np.bincount(instances, 1 - fit.variances * fit.precisions) - 1, 0)
    curvatures = np.bincount(instances, (effects - usual[instances]) ** 2 * fit.precisions) + 2 * complexity
    return revised(fit.traits.loadings, gain - complexity, curvatures, hardness, LOADING_SPREADS)
