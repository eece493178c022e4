"""What the parameters of a generated landscape do, and to which instances."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from itertools import cycle

import numpy as np
from numpy.random import RandomState

from tunery_core.arrays import Floats
from tunery_core.simulation import curves
from tunery_core.simulation.knobs import Knob
from tunery_proto.simulation import Landscape

Factor = tuple[Knob, Floats]
MOST_FACTORS = 3


class Channel(IntEnum):
    """What a term adds to."""

    LOG_TIME = 0
    UNLUCKY_CHANCE = 1
    STALL = 2
    CRASH = 3


class Audience(Enum):
    """The instances on which an effect works as stated."""

    ALL = auto()
    SOME = auto()
    """A third of them; the others feel nothing."""
    FAMILIES = auto()
    """Each family to its own degree, which may be negative."""
    HARD = auto()
    """The cheap ones feel the opposite."""
    CHEAP = auto()
    """The hard ones feel the opposite."""


@dataclass(frozen=True)
class Term:
    """A weight times the product of some parameters' curves."""

    weight: float
    factors: tuple[Factor, ...]
    channel: Channel = Channel.LOG_TIME


@dataclass(frozen=True)
class Effect:
    """Terms that an instance feels to one common degree."""

    terms: tuple[Term, ...]
    audience: Audience = Audience.ALL


class EffectPlan:
    """Draws a landscape's effects. Half of the important parameters are badly set, and half well."""

    def __init__(self, settings: Landscape, knobs: list[Knob]) -> None:
        self._settings = settings
        self._random = RandomState([settings.seed, 2])
        self._knobs = knobs
        count = settings.important or min(len(knobs), round(1.5 * math.sqrt(len(knobs))))
        # As in real solvers, what matters is mostly, but not always, switched on by default.
        ranked = sorted(
            knobs, key=lambda knob: self._random.random_sample() + 0.2 * (not knob.active_by_default)
        )
        self.important = ranked[:count]
        self._others = ranked[count:]
        badly_set = 0 if settings.headroom == 1 else math.ceil(count * 0.55)
        self._badly_set, self._well_set = self.important[:badly_set], self.important[badly_set:]
        self._gain = math.log(settings.headroom)
        self._harm = math.log(settings.fragility)
        self.effects = [*self._gains(), *self._decoys(), *self._harms(), *self._minor(), *self._failures()]

    def _gains(self) -> Iterator[Effect]:
        if not self._badly_set:
            return
        jointly = self._settings.interactions if len(self.important) > 1 else 0
        count = min(len(self._badly_set), math.ceil(jointly * len(self._badly_set) / 1.5))
        leaders, singles = self._badly_set[:count], self._badly_set[count:]
        if not singles:
            jointly = 1
        alone = [
            Term(size, ((knob, curves.gain(knob, self._random)),))
            for knob, size in self._share_out(singles, self._gain * (1 - jointly))
        ]
        gains: list[tuple[float, tuple[Term, ...]]] = [(term.weight, (term,)) for term in alone]
        partners = cycle(self.important[::-1])
        for knob, size in self._share_out(leaders, self._gain * jointly):
            group = list(dict.fromkeys([knob, next(partners), next(partners)]))
            is_valley = len(group) > 1 and self._random.random_sample() < 0.5
            gains.append(
                (size, self._valley(group[0], group[1], size) if is_valley else self._synergy(group, size))
            )

        disputed = self._settings.misleading * self._gain
        for size, terms in gains:
            if disputed > size / 2:
                disputed -= size
                yield Effect(terms, Audience.HARD)
            else:
                yield Effect(terms, Audience.FAMILIES)
        if len(alone) > 1 and jointly:
            yield self._overlap(alone[0], alone[1])

    def _synergy(self, group: list[Knob], size: float) -> tuple[Term, ...]:
        """Two or three changes that pay together, while each alone does little or harms."""
        group = group[: 3 if self._random.random_sample() < 0.25 else 2]
        factors = tuple((knob, np.clip(curves.progress(knob, self._random), 0, 1)) for knob in group)
        alone = [Term(size * self._random.uniform(-0.1, 0.3), (factor,)) for factor in factors]
        return (*alone, Term(-size - sum(term.weight for term in alone), factors))

    def _valley(self, first: Knob, second: Knob, size: float) -> tuple[Term, ...]:
        """Each one's best value follows the other's: size × (((a + b)/2 - 1)² - 1 + walls × (a - b)²)."""
        a, b = ((knob, curves.progress(knob, self._random)) for knob in (first, second))
        walls = self._random.uniform(0.5, 1.3)
        square, product = size * (0.25 + walls), size * (0.5 - 2 * walls)
        return (
            Term(-size, (a,)),
            Term(-size, (b,)),
            Term(square, (a, a)),
            Term(square, (b, b)),
            Term(product, (a, b)),
        )

    def _overlap(self, first: Term, second: Term) -> Effect:
        """Two cures for one ailment: their gains do not add up."""
        factors = tuple((knob, np.minimum(curve, 0)) for knob, curve in first.factors + second.factors)
        return Effect((Term(0.5 * min(first.weight, second.weight), factors),))

    def _decoys(self) -> Iterator[Effect]:
        """Changes that look good, until the hard instances or the rare timeouts are counted."""
        if self._gain and self._settings.misleading:
            knob = self._pick(self._well_set or self.important)
            helps = np.minimum(curves.gain(knob, self._random), 0)
            yield Effect(
                (Term(0.4 * self._settings.misleading * self._gain, ((knob, helps),)),), Audience.CHEAP
            )
        if self._gain and self._settings.heavy_tail >= 0.05:
            gamble = (self._region(self._well_set or self.important),)
            yield Effect(
                (Term(-0.4, gamble), Term(3 * self._settings.heavy_tail, gamble, Channel.UNLUCKY_CHANCE))
            )

    def _harms(self) -> Iterator[Effect]:
        for knob, size in self._share_out(self._well_set, 0.7 * self._harm):
            harm = (knob, curves.harm(knob, self._random))
            partners = [other for other in self.important if other is not knob]
            clash = self._settings.interactions if partners else 0
            terms = [Term(size * (1 - clash), (harm,))]
            if clash:
                terms.append(Term(2.5 * size * clash, (harm, self._region(partners))))
            yield Effect(tuple(terms))

    def _minor(self) -> Iterator[Effect]:
        """Half of the other parameters have a slight effect, mostly for the worse; the rest have none."""
        minor = self._others[::2]
        for knob, size in self._share_out(minor, min(0.3 * self._harm, 0.04 * len(minor))):
            if self._gain and self._random.random_sample() < 0.25:
                yield Effect((Term(size, ((knob, curves.gain(knob, self._random)),)),), Audience.FAMILIES)
            else:
                yield Effect((Term(size, ((knob, curves.harm(knob, self._random)),)),))

    def _failures(self) -> Iterator[Effect]:
        channels = [Channel.CRASH] * self._settings.crash_regions + [
            Channel.STALL
        ] * self._settings.timeout_regions
        for channel in channels:
            factors = [self._region(self._others or self._knobs)]
            if self._random.random_sample() < 0.6 or factors[0][0].choices == 2:
                factors.append(self._region(self.important))
            audience = Audience.SOME if self._random.random_sample() < 0.35 else Audience.ALL
            yield Effect((Term(1, tuple(factors), channel),), audience)

    def _share_out(self, knobs: list[Knob], total: float) -> list[tuple[Knob, float]]:
        """Falling shares: the first few get most."""
        shares = self._random.uniform(0.7, 1.3, len(knobs)) / np.arange(1, len(knobs) + 1) ** 0.7
        return [
            (knob, float(total * share / shares.sum())) for knob, share in zip(knobs, shares, strict=True)
        ]

    def _pick(self, knobs: list[Knob]) -> Knob:
        return knobs[self._random.randint(len(knobs))]

    def _region(self, knobs: list[Knob]) -> Factor:
        knob = self._pick(knobs)
        return knob, curves.region(knob, self._random)
