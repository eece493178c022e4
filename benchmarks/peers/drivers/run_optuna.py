"""Optuna's TPE with its Wilcoxon pruner, which it recommends for a mean over instances, and with capping."""

import math
import random
import warnings

import optuna
from ConfigSpace import CategoricalHyperparameter, Configuration, Constant, OrdinalHyperparameter
from ConfigSpace.exceptions import ForbiddenValueError
from ConfigSpace.hyperparameters import IntegerHyperparameter
from connection import Solver, space, task

CAP_SLACK = 2


def suggest(trial):
    values = {}
    for name, parameter in space.items():
        conditions = space.parent_conditions_of[name]
        if not all(holds(condition, values) for condition in conditions):
            continue
        if isinstance(parameter, Constant):
            values[name] = parameter.value
        elif isinstance(parameter, CategoricalHyperparameter):
            values[name] = trial.suggest_categorical(name, parameter.choices)
        elif isinstance(parameter, OrdinalHyperparameter):
            values[name] = trial.suggest_categorical(name, parameter.sequence)
        else:
            draw = trial.suggest_int if isinstance(parameter, IntegerHyperparameter) else trial.suggest_float
            values[name] = draw(name, parameter.lower, parameter.upper, log=parameter.log)
    return values


def holds(condition, values):
    if hasattr(condition, "components"):
        combine = all if type(condition).__name__ == "AndConjunction" else any
        return combine(holds(part, values) for part in condition.components)
    return condition.parent.name in values and condition.satisfied_by_value(values)


def is_allowed(values):
    try:
        Configuration(space, values)
    except ForbiddenValueError:
        return False
    return True


def objective(trial):
    values = suggest(trial)
    if not is_allowed(values):
        return math.inf
    best = study.best_trial.intermediate_values if trial.number else None
    own_total = best_total = 0
    steps = shuffler.sample(range(len(pairs)), len(pairs))
    for step in steps:
        best_total += best[step] if best else math.inf
        cost, capped = solver.run(values, *pairs[step], cap=CAP_SLACK * best_total - own_total)
        own_total += cost
        trial.report(cost, step)
        hopeless = capped or (task.timed and own_total >= CAP_SLACK * best_total)
        if best and step != steps[-1] and (hopeless or not solver.has_budget or trial.should_prune()):
            # TPE learns more from an estimate than from a pruned trial. It is never below the best value.
            shortfall = max(own_total - best_total, 1e-9) / max(abs(best_total), 1e-9)
            return study.best_value + abs(study.best_value) * shortfall
    if not best or own_total < best_total:
        solver.announce(values)
    return own_total / len(pairs)


warnings.simplefilter("ignore")
optuna.logging.set_verbosity(optuna.logging.ERROR)
shuffler = random.Random(task.seed)
instances = shuffler.sample(range(task.instances), min(task.instances, task.trial_instances))
pairs = [(instance, shuffler.randrange(2**31)) for instance in instances]
solver = Solver()
study = optuna.create_study(
    sampler=optuna.samplers.TPESampler(seed=task.seed, multivariate=True, group=True, constant_liar=False),
    pruner=optuna.pruners.WilcoxonPruner(),
)
default = space.get_default_configuration()
study.enqueue_trial({name: getattr(value, "item", lambda v=value: v)() for name, value in default.items()})
while solver.has_budget:
    study.optimize(objective, n_trials=1)
