"""SMAC3's facade for algorithm configuration, with adaptive capping, through ask and tell.

Its slowest bookkeeping is replaced by equivalents, so the CPU time measured here flatters it.
"""

import math
import warnings

from connection import Solver, space, task
from quick_smac3 import QuickIntensifier, QuickSelector
from smac import AlgorithmConfigurationFacade, Scenario
from smac.acquisition.maximizer import LocalAndSortedRandomSearch
from smac.runhistory import TrialValue

warnings.simplefilter("ignore")
names = [str(number) for number in range(task.instances)]
# Without features, SMAC3's documentation advises giving each instance its index as one.
features = task.features or [[number] for number in range(task.instances)]
# runtime_cutoff is a sum over instances, which the slack factor needs; the solver enforces the real cutoff.
capping = {"adaptive_capping": True, "adaptive_capping_slackfactor": 1.3, "runtime_cutoff": 10**12}
scenario = Scenario(
    space,
    instances=names,
    instance_features=dict(zip(names, features, strict=True)),
    deterministic=task.deterministic,
    n_trials=10**7,
    seed=task.seed,
    **(capping if task.timed else {}),
)
model = AlgorithmConfigurationFacade.get_model(scenario)
model._rf_opts["max_leaf_nodes"] = None  # the default limit is never reached, yet allocated for every tree
smac = AlgorithmConfigurationFacade(
    scenario,
    lambda config, instance, seed, cutoff=None: 0,
    model=model,
    acquisition_maximizer=LocalAndSortedRandomSearch(
        space, challengers=task.random_candidates, seed=task.seed
    ),
    config_selector=QuickSelector(scenario, retrain_after=task.retrain_after),
    intensifier=QuickIntensifier(scenario, max_config_calls=task.max_config_calls),
    logging_level=False,
    overwrite=True,
)
solver, incumbent = Solver(), None
while solver.has_budget:
    trial = smac.ask()
    cap = (trial.additional_info or {}).get("cutoff", math.inf)
    # SMAC3 warns that its cap is wrong once a challenger has several seeds on an instance.
    if 2 * len(smac.runhistory.get_instance_seed_budget_keys(trial.config)) > task.instances:
        cap = math.inf
    cost, _ = solver.run(dict(trial.config), trial.instance, trial.seed, cap)
    smac.tell(trial, TrialValue(cost), save=False)
    if (best := smac.intensifier.get_incumbent()) != incumbent:
        solver.announce(dict(incumbent := best))
