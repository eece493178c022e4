"""A generated solver: its effects, laid out as arrays, and its instances."""

import math
from functools import cache, lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.random import RandomState

from tunery_core.arrays import Floats
from tunery_core.simulation.effects import MOST_FACTORS, Audience, Channel, EffectPlan
from tunery_core.simulation.knobs import KNOTS, draw_knobs, space_of
from tunery_core.simulation.model import Outlook, SolverModel
from tunery_proto.simulation import Landscape

FEATURE_NAMES = ("size", "structure", "density")

_WORST_LOG_SLOWDOWN = 8.0
_STALL_LOG_SLOWDOWN = 12.0
_START_UP_SHARE = 0.005
_DEFAULT_QUALITY_GAP = 0.05


class _Instance(NamedTuple):
    log_size: float
    """Log cost under the default, relative to a typical instance."""
    noise: float
    weights: Floats
    """Channels × terms."""
    features: tuple[float, ...]


class LandscapeModel(SolverModel):
    """Any name is an instance: its traits follow from the name and the landscape's seed."""

    def __init__(self, settings: Landscape) -> None:
        self._settings = settings
        knobs = draw_knobs(settings)
        plan = EffectPlan(settings, knobs)
        self.space_spec = space_of(knobs, settings)
        self.important = tuple(knob.name for knob in plan.important)
        """The parameters that were given a large effect."""
        self._effects = plan.effects
        terms = [(number, term) for number, effect in enumerate(plan.effects) for term in effect.terms]
        self._effect_of_term = np.array([number for number, _ in terms])
        self._weights = np.array(
            [[term.weight * (term.channel == channel) for _, term in terms] for channel in Channel]
        )

        # Short products are filled up with a curve that is 1 everywhere.
        one = (terms[0][1].factors[0][0], np.ones(KNOTS))
        factors = [factor for _, term in terms for factor in (*term.factors, one, one)[:MOST_FACTORS]]
        self._columns = np.array([knob.column for knob, _ in factors])
        self._steering = np.unique(self._columns)
        self._defaults = np.array([knob.default for knob in knobs])
        self._is_log = np.array([knob.log for knob in knobs])
        self._origins, self._steps = np.array([knob.axis for knob in knobs]).T
        # All curves lie end to end on one axis, so that one interpolation reads them all.
        self._curves = np.concatenate([curve for _, curve in factors])
        self._knots = np.arange(len(self._curves), dtype=np.float64)
        self._curve_starts = self._knots[::KNOTS]

        self._draw_families(RandomState([settings.seed, 3]))
        self._instance = cache(self._draw_instance)
        self._terms = lru_cache(maxsize=4096)(self._evaluate_terms)

    def features(self, instance: str) -> tuple[float, ...]:
        return self._instance(instance).features

    def search_path(self, vector: Floats) -> Floats:
        return vector.take(self._steering)

    def outlook(self, vector: Floats, instance: str) -> Outlook:
        settings, traits = self._settings, self._instance(instance)
        slowdown, risk, stall, crash = (traits.weights @ self._terms(vector.tobytes())).tolist()
        if slowdown > 0:
            slowdown = _WORST_LOG_SLOWDOWN * math.tanh(slowdown / _WORST_LOG_SLOWDOWN)
        unlucky_chance, crash_chance = min(1.0, settings.heavy_tail + risk), float(crash > 0.5)
        if settings.objective == "quality":
            floor = 1000 * math.exp(traits.log_size)
            log_gap = math.log(_DEFAULT_QUALITY_GAP * floor) + slowdown / 2 + 3 * (stall > 0.5)
            return Outlook(
                log_gap, traits.noise, unlucky_chance, crash_chance, floor, settings.median_seconds
            )
        relative = _START_UP_SHARE + math.exp(
            traits.log_size + slowdown + _STALL_LOG_SLOWDOWN * (stall > 0.5)
        )
        return Outlook(
            math.log(settings.median_seconds * relative), traits.noise, unlucky_chance, crash_chance
        )

    def _evaluate_terms(self, vector_bytes: bytes) -> Floats:
        vector = np.frombuffer(vector_bytes)
        values = np.where(np.isnan(vector), self._defaults, vector)
        np.log(values, out=values, where=self._is_log)
        positions = np.minimum(np.maximum((values - self._origins) / self._steps, 0), KNOTS - 1)
        factors = np.interp(positions[self._columns] + self._curve_starts, self._knots, self._curves)
        return np.asarray(factors.reshape(-1, MOST_FACTORS).prod(axis=1))

    def _draw_families(self, random: RandomState) -> None:
        count = self._settings.families
        tastes = random.normal(0, 0.9, (count, len(self._effects)))
        self._family_tastes = 1 + tastes - tastes.mean(axis=0)
        sizes = random.normal(0, 0.5 * self._settings.hardness_spread, count)
        self._family_sizes = sizes - sizes.mean()

    def _draw_instance(self, name: str) -> _Instance:
        settings = self._settings
        random = RandomState([settings.seed, 4, crc32(name.encode())])
        family = random.randint(settings.families)
        hardness = float(np.clip(random.standard_normal(), -2.5, 2.5))
        degrees = np.empty(len(self._effects))
        for number, effect in enumerate(self._effects):
            # Settings matter more on harder instances, and to each instance in its own measure.
            degree = random.lognormal(0.15 * hardness - 0.06, 0.35)
            match effect.audience:
                case Audience.ALL if effect.terms[0].channel != Channel.LOG_TIME:
                    degree = 1
                case Audience.SOME:
                    degree = random.random_sample() < 1 / 3
                case Audience.FAMILIES:
                    degree *= self._family_tastes[family, number]
                case Audience.HARD:
                    degree *= min(max(0.3 + hardness, -0.7), 1.2)
                case Audience.CHEAP:
                    degree *= min(max(0.3 - hardness, -1.5), 1.5)
            degrees[number] = degree
        log_size = settings.hardness_spread * hardness + float(self._family_sizes[family])
        features = (log_size + random.normal(0, 0.4), family + random.normal(0, 0.2), random.random_sample())
        return _Instance(
            log_size,
            settings.noise * random.lognormal(0, 0.25),
            self._weights * degrees[self._effect_of_term],
            tuple(round(float(feature), 3) for feature in features),
        )
