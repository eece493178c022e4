"""GGA++: a genetic algorithm with two genders and engineered offspring (Ansótegui et al., 2009 and 2015)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from statistics import fmean

import numpy as np
from pydantic import Field

from tunery_core.arrays import pack, unpack
from tunery_core.space import Matrix, Vector
from tunery_proto.surrogate import Offspring
from tunery_scheduler.configurators.base import Configurator
from tunery_scheduler.configurators.gga_breeding import completed, crossover, mutated
from tunery_scheduler.configurators.shared.budget import runs_left
from tunery_scheduler.configurators.shared.capping import challenge, run_within, score
from tunery_scheduler.search.futures import all_of
from tunery_scheduler.search.history import Configuration
from tunery_scheduler.search.pairs import Pair
from tunery_scheduler.search.tuning import Tuning

# The original's population, generations and largest subset, and about the runs that they take with racing.
FULL_POPULATION, FULL_GENERATIONS, FULL_SUBSET, FULL_RUNS = 128, 100, 100, 200_000
SMALLEST_POPULATION = 16
GROWING_SHARE = 0.75
REMEMBERED_GENOMES = 2000


class Gga(Configurator):
    population: int | None = Field(default=None, ge=4, le=10_000)
    """Both genders together. Default: 16 to 128 by the budget, and under a wall time at least the workers."""
    generations: int | None = Field(default=None, ge=1)
    """The subsets grow during three quarters of these. Default: from the budget, at most 100."""
    first_subset: int = Field(default=5, ge=1)
    """The instances of the first generation."""
    last_subset: int | None = Field(default=None, ge=1)
    """The instances of the late generations. Default: from the budget, at most 100."""
    tournament_size: int = Field(default=8, ge=2)
    """The most genomes in a mini-tournament."""
    winner_share: float = Field(default=0.125, gt=0, le=1)
    """The share of a mini-tournament that mates, rounded up."""
    racing: bool = True
    """Stop a genome once it cannot be among the winners (runtime only)."""
    bound_multiplier: float | None = Field(default=2, ge=1, allow_inf_nan=False)
    """With `racing`, also stop it at so many times the incumbent's time. Null: never."""
    oldest: int = Field(default=3, ge=1)
    """The age at which a genome dies."""
    switch_probability: float = Field(default=0.1, ge=0, le=1)
    """The chance that a gene comes from the other parent than the gene above it."""
    mutation_rate: float = Field(default=0.1, ge=0, le=1)
    """The chance that a gene mutates."""
    mutation_variance: float = Field(default=0.1, gt=0, le=1)
    """Of a number's step, with its range scaled to 1."""
    engineered_share: float = Field(default=1, ge=0, le=1)
    """The share of the children that the forest makes. 0 gives plain GGA."""
    engineering_from: int = Field(default=3, ge=0)
    """The first generation, counted from 0, whose children are engineered."""
    top_share: float | None = Field(default=0.1, gt=0, lt=1)
    """The forest's splits isolate this share of best genomes. Null: an ordinary forest."""
    novelty_weight: float = Field(default=1.6, ge=0, allow_inf_nan=False)
    """How much an engineered child should differ from the population."""
    replaced_share: float = Field(default=0.25, ge=0, le=1)
    """The share of the non-competitive genomes that random ones replace after engineering."""

    async def search(self, tuning: Tuning) -> None:
        await Evolution(self, tuning).run()


@dataclass(eq=False)
class Genome:
    genes: Vector
    configuration: Configuration
    age: int = 0
    ranks: list[int] = field(default_factory=list)


def scale(tuning: Tuning) -> float:
    """Population, generations and subsets shrink alike, until their product fits the budget."""
    return min(1.0, math.cbrt((tuning.ledger.runs + runs_left(tuning)) / FULL_RUNS))


def subset_size(generation: int, generations: int, first: int, last: int) -> int:
    growing = max(1, round(GROWING_SHARE * generations) - 1)
    return round(first + (last - first) * min(1, generation / growing))


class Evolution:
    def __init__(self, settings: Gga, tuning: Tuning) -> None:
        self.settings, self.tuning = settings, tuning
        self.generation = 0
        self.competitive: list[Genome] = []
        self.noncompetitive: list[Genome] = []
        self.ranked: dict[Genome, None] = {}

    async def run(self) -> None:
        tuning, settings = self.tuning, self.settings
        subset = list(islice(tuning.pairs, settings.first_subset))
        await run_within(tuning, tuning.incumbent, subset, at_once=len(subset))
        self.populate()
        while True:
            runs_before = len(tuning.history.runs)
            winners = await self.select(subset)
            await self.crown(winners, subset)
            learnt = len(tuning.history.runs) > runs_before
            await self.breed(winners, learnt and self.generation >= settings.engineering_from)
            self.generation += 1
            subset = self.draw_subset()

    def populate(self) -> None:
        tuning, settings = self.tuning, self.settings
        to_fill_workers = tuning.workers if tuning.ledger.budget.wall_time else 0
        size = settings.population or max(
            SMALLEST_POPULATION, to_fill_workers, round(FULL_POPULATION * scale(tuning))
        )
        given = completed(
            tuning.space, tuning.rng, np.array([each.vector for each in tuning.starting_points])
        )
        self.competitive = list(map(Genome, given, tuning.starting_points, strict=True))
        self.competitive += self._random_genomes(max(1, size - size // 2 - len(given)))
        self.noncompetitive = self._random_genomes(size // 2)
        for gender in (self.competitive, self.noncompetitive):
            for number, genome in enumerate(gender):
                genome.age = 1 + number % settings.oldest

    def draw_subset(self) -> list[Pair]:
        """From one seed per instance, so that results are reused; from more seeds if instances are few."""
        tuning, settings, shrunk = self.tuning, self.settings, scale(self.tuning)
        last = settings.last_subset or max(settings.first_subset, round(FULL_SUBSET * shrunk))
        generations = settings.generations or max(1, round(FULL_GENERATIONS * shrunk))
        size = subset_size(self.generation, generations, settings.first_subset, last)
        pool = min(len(tuning.pairs), max(tuning.pairs.instances, last, size))
        return [tuning.pairs[at] for at in tuning.random.sample(range(pool), min(size, pool))]

    async def select(self, subset: list[Pair]) -> list[Genome]:
        tuning, settings = self.tuning, self.settings
        ceiling = math.inf
        if settings.racing and settings.bound_multiplier and tuning.runtime:
            await run_within(tuning, tuning.incumbent, subset, at_once=len(subset))
            ceiling = settings.bound_multiplier * score(tuning.incumbent, subset).bound
        drawn = tuning.random.sample(self.competitive, len(self.competitive))
        count = math.ceil(len(drawn) / settings.tournament_size)
        tournaments = [
            tuning.spawn(self.tournament(drawn[at::count], subset, ceiling)) for at in range(count)
        ]
        return [winner for winners in await all_of(tournaments) for winner in winners]

    async def tournament(self, genomes: list[Genome], subset: list[Pair], ceiling: float) -> list[Genome]:
        """The winners. Past winners run first, as they are the likeliest to set a tight bound."""
        tuning, settings = self.tuning, self.settings
        places, bound = math.ceil(settings.winner_share * len(genomes)), ceiling
        at_once = math.ceil(2 * max(1, tuning.workers) / len(self.competitive))
        totals: list[float] = []

        async def compete(configuration: Configuration) -> None:
            nonlocal bound
            await run_within(tuning, configuration, subset, lambda: bound, at_once)
            totals.append(score(configuration, subset).bound)
            if settings.racing and tuning.runtime and len(totals) >= places:
                bound = min(bound, sorted(totals)[places - 1])
            if all(map(configuration.has_measured, known := list(tuning.incumbent.measured))):
                await challenge(tuning, configuration, known)

        genomes = sorted(genomes, key=lambda genome: fmean(genome.ranks or [1.5]))
        competing = []
        for genome in genomes:
            await tuning.vacancy()
            competing.append(tuning.spawn(compete(genome.configuration)))
        await all_of(competing)
        genomes.sort(key=lambda genome: score(genome.configuration, subset, bound))
        for rank, genome in enumerate(genomes, 1):
            genome.ranks.append(rank)
            self.ranked[genome] = None
        return genomes[:places]

    async def crown(self, winners: list[Genome], subset: list[Pair]) -> None:
        """The final tournament, held all along: the best winner and the default challenge the incumbent."""
        tuning = self.tuning
        best = min(winners, key=lambda genome: score(genome.configuration, subset)).configuration
        if score(best, subset).beats(score(tuning.incumbent, subset)):
            await challenge(tuning, best, list(tuning.incumbent.measured))
        await challenge(tuning, tuning.default, list(tuning.incumbent.measured))
        if not any(genome.configuration is tuning.incumbent for genome in self.competitive):
            genes = completed(tuning.space, tuning.rng, tuning.incumbent.vector)
            self.competitive[-1] = Genome(genes, tuning.incumbent, age=1)

    async def breed(self, winners: list[Genome], engineering: bool) -> None:
        """Each gender gets as many children as it loses. The incumbent does not die."""
        tuning, settings = self.tuning, self.settings
        immortal = next((each for each in self.competitive if each.configuration is tuning.incumbent), None)
        competitive = [each for each in self.competitive if each.age < settings.oldest or each is immortal]
        noncompetitive = [each for each in self.noncompetitive if each.age < settings.oldest]
        lost = len(self.competitive) - len(competitive)
        births = lost + len(self.noncompetitive) - len(noncompetitive)
        first_parents = list(islice(cycle(tuning.random.sample(winners, len(winners))), births))
        second_parents = tuning.random.choices(self.noncompetitive, k=births)
        engineered = round(settings.engineered_share * births) if engineering else 0
        genes = list(await self._engineer(first_parents[:engineered], second_parents[:engineered]))
        for first, second in islice(zip(first_parents, second_parents, strict=True), len(genes), None):
            genes.append(
                crossover(tuning.space, tuning.random, first.genes, second.genes, settings.switch_probability)
            )
        children = [self._child(each, parent) for each, parent in zip(genes, first_parents, strict=True)]
        tuning.random.shuffle(children)
        self.competitive, self.noncompetitive = (
            competitive + children[:lost],
            noncompetitive + children[lost:],
        )
        if engineered:
            self._refresh_noncompetitive()
        for genome in self.competitive + self.noncompetitive:
            genome.age += 1

    async def _engineer(self, first_parents: list[Genome], second_parents: list[Genome]) -> Matrix:
        """No rows if the surrogate does not answer."""
        self.ranked = dict.fromkeys(list(self.ranked)[-REMEMBERED_GENOMES:])
        if not first_parents:
            return np.empty((0, 0))
        answer = await self.tuning.ask(
            Offspring(
                genomes=pack(_genes(list(self.ranked))),
                ranks=pack([fmean(genome.ranks) for genome in self.ranked]),
                first_parents=pack(_genes(first_parents)),
                second_parents=pack(_genes(second_parents)),
                population=pack(_genes(self.competitive)),
                top_share=self.settings.top_share,
                novelty_weight=self.settings.novelty_weight,
            )
        )
        return unpack(answer.vectors) if answer else np.empty((0, 0))

    def _child(self, genes: Vector, parent: Genome) -> Genome:
        tuning, settings = self.tuning, self.settings
        changed = mutated(tuning.space, tuning.rng, genes, settings.mutation_rate, settings.mutation_variance)
        if changed is None:
            return Genome(parent.genes, parent.configuration)
        return Genome(changed, tuning.configuration(tuning.space.settle(changed)))

    def _refresh_noncompetitive(self) -> None:
        size = len(self.noncompetitive)
        replaced = self.tuning.random.sample(range(size), round(self.settings.replaced_share * size))
        for at, genome in zip(replaced, self._random_genomes(len(replaced)), strict=True):
            genome.age = self.noncompetitive[at].age
            self.noncompetitive[at] = genome

    def _random_genomes(self, count: int) -> list[Genome]:
        tuning = self.tuning
        vectors = tuning.space.sample(tuning.rng, count)
        return list(
            map(
                Genome,
                completed(tuning.space, tuning.rng, vectors),
                map(tuning.configuration, vectors),
                strict=True,
            )
        )


def _genes(genomes: Sequence[Genome]) -> Matrix:
    return np.array([genome.genes for genome in genomes])
