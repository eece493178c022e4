"""GGA++'s genetic engineering (Ansótegui, Malitsky, Samulowitz, Sellmann and Tierney, 2015)."""

import numpy as np

from tunery_core.arrays import Flags, Floats, pack, unpack
from tunery_core.errors import InputError
from tunery_core.forest.binning import Codes
from tunery_core.forest.ensemble import Forest, ForestSettings, Inputs, TrainingSet
from tunery_core.forest.inputs import configuration_inputs
from tunery_proto.surrogate import Answer, Offspring
from tunery_surrogate.evidence import Evidence
from tunery_surrogate.run_log import checked_vectors

TARGETED_LEAVES = 32
COMPLETIONS = 16
NEAREST = 3
COMPARED_SHARE = 0.3
SAME_WITHIN = 0.01
FREE, FIRST, SECOND = range(3)


def answer(question: Offspring, evidence: Evidence) -> Answer:
    space, rng = evidence.space, evidence.rng
    packed = question.genomes, question.first_parents, question.second_parents, question.population
    genomes, firsts, seconds, population = (checked_vectors(space, each) for each in packed)
    ranks = unpack(question.ranks).astype(np.float64)
    if not len(genomes) or ranks.shape != (len(genomes),) or not np.isfinite(ranks).all():
        raise InputError("there must be genomes, and a finite rank for each")
    if len(firsts) != len(seconds):
        raise InputError("each child needs two parents")
    settings = ForestSettings(
        75, 0.7, 0.3, min_split=2, max_depth=10, refined=None, top_share=question.top_share
    )
    pairs = np.column_stack([np.arange(len(ranks)), np.zeros(len(ranks), np.int64)])
    training = TrainingSet.of(configuration_inputs(space, genomes), Inputs.none(), pairs, ranks)
    forest = Forest.grow(training, ranks, settings, evidence.seed())
    averaged, others = forest.averaged(), space.to_unit(population)
    children, scores = firsts.copy(), np.zeros(len(firsts))
    for child, parents in enumerate(np.stack([firsts, seconds], axis=1)):
        units = space.to_unit(parents)
        origins = _best_leaves(forest, forest.binning.encode(units))[:, : len(space.names)].repeat(
            COMPLETIONS, 0
        )
        from_second = np.where(origins == FREE, rng.random(origins.shape) < 0.5, origins == SECOND)
        predicted = averaged.predict(np.where(from_second, units[1], units[0])).mean(axis=0)
        best = np.argmin(predicted - question.novelty_weight * _novelty(units, from_second, others, rng))
        children[child], scores[child] = np.where(from_second[best], parents[1], parents[0]), predicted[best]
    return Answer(vectors=pack(children), scores=pack(scores))


def _best_leaves(forest: Forest, parents: Codes) -> Codes:
    """For the best leaves that a mix of the parents can reach: which parent must supply each gene."""
    places = forest.roots
    origins = np.full((len(places), parents.shape[1]), FREE, np.uint8)
    while (inner := forest.nodes["left"][places] > 0).any():
        tests = forest.nodes[places]
        rows, columns = np.arange(len(places)), tests["column"]
        first_right, second_right = parents[:, columns] & tests["mask"] > tests["threshold"]
        forks = inner & (first_right != second_right) & (origins[rows, columns] == FREE)
        right = inner & np.where(origins[rows, columns] == SECOND, second_right, first_right)
        others = origins[forks]
        origins[rows[forks], columns[forks]], others[np.arange(len(others)), columns[forks]] = FIRST, SECOND
        lefts = places + tests["left"]
        places = np.concatenate([lefts + right, (lefts + second_right)[forks]])
        origins = np.concatenate([origins, others])
    return origins[np.argsort(forest.values[places], kind="stable")[:TARGETED_LEAVES]]


def _novelty(parents: Floats, from_second: Flags, population: Floats, rng: np.random.Generator) -> Floats:
    """From 0 to 1 among the candidates: in how many of some genes each differs from its nearest neighbours."""
    genes = rng.permutation(parents.shape[1])[: max(1, round(COMPARED_SHARE * parents.shape[1]))]
    first, second = (np.abs(population[:, genes] - parent[genes]).T > SAME_WITHIN for parent in parents)
    distances = first.sum(axis=0) + from_second[:, genes] @ (second.astype(np.float64) - first)
    sums = np.sort(distances, axis=1)[:, :NEAREST].sum(axis=1)
    return np.asarray((sums - sums.min()) / (np.ptp(sums) or 1))
