"""Conditioning the model on the runs, while learning what the capped runs would have taken."""

import numpy as np
from scipy.linalg import cholesky, lapack
from scipy.special import log_ndtr

from tunery_core.arrays import Floats
from tunery_proto.surrogate import Ingredients
from tunery_surrogate.effects.axes import Axes, Numbers
from tunery_surrogate.effects.hardness import Hardness
from tunery_surrogate.effects.kernel import Kernel
from tunery_surrogate.effects.responses import Responses
from tunery_surrogate.effects.scales import LEAST_NOISE, Scales
from tunery_surrogate.effects.traits import Traits

LEVEL_VARIANCE = 1.44
CENTRE_VARIANCE = 2.0
QUIETEST = -0.4
"""An instance's log noise beside the usual one. Trusted more, it would teach the model its own quirks."""
DAMPING = 0.2
ROUNDING = 3e-5
"""A share of each run's variance is added as noise, or single precision could fail to factorise."""


class Fit:
    """A capped run enters as a made-up observation with extra noise, found by expectation propagation."""

    def __init__(
        self, axes: Axes, data: Responses, scales: Scales, traits: Traits, ingredients: Ingredients
    ) -> None:
        self.axes, self.data, self.scales, self.traits = axes, data, scales, traits
        self.ingredients = ingredients
        self.points = axes.points(data.vectors)
        noises = self.noises[data.instances]
        self.values = data.values + data.censored * (0.3 + noises)
        """Of each run; made up, for a capped one."""
        self._extra_noise = data.censored * (0.1 + noises**2)
        self.membership = np.eye(len(data.instance_numbers), dtype=np.float32)[data.instances]
        """Runs × instances."""
        self.levels = np.asarray(self.values @ self.membership / self.membership.sum(axis=0))
        self._centre = self.levels.mean()
        self._level_covariance = CENTRE_VARIANCE + LEVEL_VARIANCE * np.eye(len(self.levels))
        self._compare_runs()
        self._solve()
        self._revise_capped()
        self._solve()

    @property
    def noise(self) -> float:
        return self.scales["noise"]

    @property
    def noises(self) -> Floats:
        """On each instance."""
        return np.asarray(
            np.maximum(self.noise * np.exp(np.maximum(self.traits.noises, QUIETEST)), LEAST_NOISE)
        )

    def adopt(self, scales: Scales, traits: Traits) -> None:
        self._revise_capped()
        self.scales, self.traits = scales, traits
        self._compare_runs()
        self._solve()

    @property
    def level_variances(self) -> Floats:
        explained = self._level_covariance @ (self.whitening @ self.membership).T
        return np.asarray(np.maximum(self._level_covariance.diagonal() - (explained**2).sum(axis=1), 0))

    def _compare_runs(self) -> None:
        self.kernel = Kernel(self.axes, self.points, self.scales, self.ingredients.interactions)
        self.likeness, self.joint, self.exponents = self.kernel.among_runs(self.points)

    def _by_run(self, by_instance: Floats) -> Numbers:
        return np.asarray(by_instance.astype(np.float32)[self.data.instances][:, self.data.instances])

    def _solve(self) -> None:
        self.hardness = Hardness(
            self.levels, self.traits.loadings, self.scales, self.ingredients.hardness and self.data.is_timed
        )
        self.loadings = self.hardness.loadings[self.data.instances].astype(np.float32)
        self.sharing = np.outer(self.loadings, self.loadings), self._by_run(self.hardness.specifics)
        covariance = self._by_run(self._level_covariance)
        covariance += self.likeness.common * self.sharing[0]
        covariance += self.likeness.specific * self.sharing[1]
        diagonal = np.einsum("rr->r", covariance)
        self.variances = ROUNDING * diagonal + self.noises[self.data.instances] ** 2 + self._extra_noise
        """Of each run, beyond what it shares with the others."""
        diagonal += self.variances
        root = cholesky(covariance.T, lower=True, overwrite_a=True, check_finite=False)
        self.whitening: Numbers = lapack.strtri(np.asarray(root, np.float32), lower=True, overwrite_c=True)[0]
        """The inverse of the Cholesky factor of the runs' covariance."""
        self.precisions = np.einsum("wr,wr->r", self.whitening, self.whitening)
        unexpected = self.values - self._centre - self.likeness.harm * self.loadings
        self.weights: Numbers = self.whitening.T @ (self.whitening @ unexpected.astype(np.float32))
        """A prediction is its covariance with the runs times these."""
        self.levels = self._centre + self._level_covariance @ (self.weights @ self.membership)

    def _revise_capped(self) -> None:
        """Each becomes the observation that moves the other runs' prediction just as its lower bound does."""
        rows = self.data.censored
        noise = self.noises[self.data.instances[rows]] ** 2
        mean = self.values[rows] - self.weights[rows] / self.precisions[rows]
        variance = np.maximum(1 / self.precisions[rows] - self._extra_noise[rows], noise)
        margin = (mean - self.data.values[rows]) / np.sqrt(variance)
        shift = np.exp(-0.5 * margin**2 - log_ndtr(margin)) / np.sqrt(2 * np.pi)
        narrowing = np.clip(shift * (shift + margin), 1e-3, 0.999)
        value = mean + np.sqrt(variance) * shift / narrowing
        old = DAMPING / (self._extra_noise[rows] + noise)
        new = (1 - DAMPING) / (np.minimum(variance * (1 / narrowing - 1), 100) + noise)
        self.values[rows] = (old * self.values[rows] + new * value) / (old + new)
        self._extra_noise[rows] = np.maximum(1 / (old + new) - noise, 0)
