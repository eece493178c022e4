"""`auto`'s question: what is best so far, and what to try next."""

from functools import cache
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from tunery_core.arrays import Floats, pack, unpack
from tunery_core.errors import InputError
from tunery_proto.surrogate import Answer, Assessment, Learned, Proposals
from tunery_surrogate.effects import thompson
from tunery_surrogate.effects.axes import Axes
from tunery_surrogate.effects.climbing import climbed
from tunery_surrogate.effects.fitting import Fit
from tunery_surrogate.effects.learning import learn
from tunery_surrogate.effects.moves import Moves
from tunery_surrogate.effects.posterior import Posterior
from tunery_surrogate.effects.responses import responses
from tunery_surrogate.effects.scales import Scales
from tunery_surrogate.effects.traits import Traits
from tunery_surrogate.evidence import Evidence
from tunery_surrogate.run_log import checked_vectors


class Effort(NamedTuple):
    learning_steps: int
    climbing_steps: int
    cautions: tuple[float, ...]
    """One for each finalist."""


IN_SEARCH = Effort(1, 3, (0.1,))
BEFORE_RACE = Effort(4, 12, (0.05, 0.8))
FIRST_STEPS = 4
STARTS = 3
"""A climb may start from so many of the configurations that were run."""
PROPOSALS_PRICED = 6
FAINT_NOISE = 0.15

_thread_pools = cache(ThreadpoolController)


def answer(question: Proposals, evidence: Evidence) -> Answer:
    # Left alone, the linear algebra takes every core, and disturbs the timing of solvers beside it.
    with _thread_pools().limit(limits=evidence.threads, user_api="blas"):
        return _answer(question, evidence)


def _answer(question: Proposals, evidence: Evidence) -> Answer:
    space, rng = evidence.space, evidence.rng
    previous = checked_vectors(space, question.favourite)[0]
    tolls = unpack(question.tolls) if question.tolls else np.zeros(len(previous))
    if tolls.shape != previous.shape or not np.isfinite(tolls).all():
        raise InputError(f"`tolls` must be {len(previous)} numbers, one for each parameter")
    posterior = Posterior(_fit(question, evidence), previous)
    finalists = np.insert(_finalists(question, posterior, previous, tolls, rng), 1, space.default, axis=0)
    favourite = finalists[0]
    log_costs, variances = posterior.log_costs(favourite)
    moves = Moves(posterior, favourite, rng)
    proposals = thompson.proposals(posterior, moves, favourite, question.count, rng)

    contrasts = posterior.kernel.contrasts(finalists[1:], favourite)
    paid = posterior.axes.changed(finalists) @ tolls
    gaps = posterior.gaps(contrasts) + paid[1:] - paid[0]
    standings = gaps, posterior.errors(contrasts), posterior.trends(contrasts)
    priced = posterior.kernel.contrasts(np.vstack([space.default, proposals[:PROPOSALS_PRICED]]), favourite)
    by_instance = np.column_stack([log_costs, variances, posterior.worths(priced), posterior.fit.noises])
    assessment = Assessment(
        finalists=pack(finalists),
        standings=pack(np.column_stack(standings)),
        gains=pack(np.nan_to_num(moves.costs[0], posinf=0)),
        pivot=posterior.pivot,
        outlooks=pack(by_instance),
        noise=posterior.fit.noise,
        harm=posterior.fit.scales["harm"],
        learned=Learned(
            scales=pack(posterior.fit.scales.logs),
            instances=pack(posterior.fit.data.instance_numbers),
            traits=pack(np.column_stack(posterior.fit.traits)),
        ),
    )
    return Answer(vectors=pack(proposals), assessment=assessment)


def _effort(question: Proposals) -> Effort:
    return IN_SEARCH if question.entrants is None else BEFORE_RACE


def _fit(question: Proposals, evidence: Evidence) -> Fit:
    is_final, scales = question.entrants is not None, Scales.typical(len(evidence.space.names))
    data = responses(evidence.runs, evidence.problem, is_final, evidence.rng)
    traits = Traits(*np.zeros((2, len(data.instance_numbers))))
    if learned := question.learned:
        logs, known, table = map(unpack, (learned.scales, learned.instances, learned.traits))
        is_whole = logs.shape == scales.logs.shape and known.ndim == 1 and table.shape == (len(known), 2)
        if not (is_whole and np.isfinite(logs).all() and np.isfinite(table).all()):
            raise InputError("`learned` does not come from an answer about this space")
        scales, traits = Scales(logs), Traits.recalled(data.instance_numbers, known, table)
    fit = Fit(Axes(evidence.space), data, scales, traits, question.ingredients)
    for _ in range(_effort(question).learning_steps + FIRST_STEPS * (learned is None)):
        learn(fit, None if is_final else evidence.rng)
    return fit


def _finalists(
    question: Proposals, posterior: Posterior, previous: Floats, tolls: Floats, rng: np.random.Generator
) -> list[Floats]:
    """The favourite first."""
    data, space = posterior.fit.data, posterior.axes.space
    ranked = np.lexsort((posterior.costs(posterior.fit.likeness), data.censored))
    firsts = np.sort(np.unique(data.configurations[ranked], return_index=True)[1])
    starts = np.vstack([previous, space.default, data.vectors[ranked[firsts[:STARTS]]]])
    _, steps, cautions = _effort(question)
    finalists = [climbed(posterior, starts, tolls, caution, steps, rng) for caution in cautions]
    if question.entrants:
        finalists.extend(checked_vectors(space, question.entrants))
        is_faint = not data.is_timed and posterior.fit.noise < FAINT_NOISE
        if is_faint or len(data.instance_numbers) == 1:
            # Costs can be free of noise, and then one run is proof enough.
            leads = data.values - posterior.fit.levels[data.instances]
            finalists.append(data.vectors[np.lexsort((leads, data.censored))[0]])
    return finalists
