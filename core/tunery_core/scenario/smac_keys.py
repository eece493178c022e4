"""The keys that SMAC2, SMAC3 1.x, ParamILS and GPS know. Case, hyphens and underscores never matter."""

# ruff: noqa: SIM905

from tunery_core.scenario.translation import SearchSetting, folded, limit, number, truth, word

ALIASES = {
    "algo": "algo-exec ta",
    "execdir": "algo-exec-dir",
    "experiment_dir": "",
    "tae": "targetAlgorithmEvaluator",
    "paramfile": "pcs-file pcs_fn",
    "run_obj": "run-objective",
    "overall_obj": "intra-obj intra_instance_obj",
    "inter_obj": "inter_instance_obj",
    "par_factor": "",
    "cost_for_crash": "",
    "cutoff_time": "cutoff algo-cutoff-time target_run_cputime_limit",
    "cutoff_length": "",
    "memory_limit": "",
    "deterministic": "algo-deterministic",
    "tunerTimeout": "cputime_limit tunertime-limit algo_runs_timelimit",
    "wallclock_limit": "runtime-limit",
    "runcount_limit": "totalNumRunsLimit numRunsLimit numberOfRunsLimit ta_run_limit maxEvals",
    "instance_file": "instances instance-dir instance_seed_file train_inst_fn",
    "test_instance_file": "test-instances test-instance-dir test_instance_seed_file test_inst_fn",
    "instance_suffix": "instance-regex",
    "test_instance_suffix": "test-instance-regex",
    "use_instances": "",
    "feature_file": "instanceFeatureFile feature_fn",
    "skip_features": "ignore-features",
    "initial_incumbent": "",
    "initial_challengers": "",
    "seed": "numRun",
    "cores": "numConcurrentAlgoExecs maxConcurrentAlgoExecs",
    "min-runs": "minR minimum-runs",
    "max-runs": "maxR max-incumbent-runs maxRunsForIncumbent N",
    "adaptive-capping": "ac pruning",
    "ac-add-slack": "capAddSlack",
    "ac-mult-slack": "capSlack",
    "intensification-percentage": "frac_rawruntime",
    "rf-num-trees": "num-trees nTrees numberOfTrees",
    "rf-split-min": "split-min rf_min_samples_split",
    "rf-ratio-features": "ratioFeatures",
    "num-pca": "pca_dim",
    "num-challengers": "numberOfChallengers",
    "num-ei-random": "numEIRandomConfigs acq_opt_challengers",
    "acq-func": "acquisition-function ei-func",
    "random-restart": "ps",
    "perturbation-length": "pertubation-length s",
}

UNSUPPORTED = """
    search-subspace search-subspace-file warmstart warmstart-from restore-scenario restore-state-from
    option-file option-file2 pre-scenario-command pre_cmd post-scenario-command post_cmd tae-transform
    fix multi_objectives
""".split()

NOT_SMAC = """
    approach R random-restart perturbation-length aggressive-capping bound-multiplier alpha decay-rate
    instance-increment share-instance-order
""".split()

HARMLESS = """
    outdir output-dir outputDirectory output_dir_for_this_run rungroup rungroup-name log-level
    console-log-level verbose validation doValidation validation-cores validation-seed num-validation-runs
    numberOfValidationRuns num-test-instances numberOfTestInstances num-seeds-per-test-instance
    validate-only-last-incumbent validate-all validN check-instances-exist checkInstanceFilesExist
    abort-on-crash abort-on-first-run-crash retry-crashed-count verify-sat check-sat-consistency
    check-sat-consistency-exception use-cpu-time-in-tunertime kill-run-exceeding-captime
    kill-run-exceeding-captime-factor bound-runs cli-cores cli-concurrent-execution cli-log-all-calls
    cli-log-all-call-strings cli-log-all-process-output cli-log-all-results cli-listen-for-updates
    log-all-calls log-all-call-strings log-all-process-output save-context state-serializer quick-saves
    intermediary-saves save-runs-every-iteration clean-old-state-on-success shared_model shared-model-mode
    input_psmac_dirs hydra_iterations feature_names limit_resources save_results_instantly save_instantly
    userunlog temp-dir sleep-time minimum-workers redis-host redis-port redis-dbid post-process-incumbent
    post-process-alpha post-process-min-runs post-process-n-permutations
    post-process-multiple-test-correction always_race_default use_ta_time
""".split()

_RACE = {
    "adaptive-capping": SearchSetting("capping", truth),
    "ac-mult-slack": SearchSetting("slack_factor", number),
    "ac-add-slack": SearchSetting("slack_seconds", number),
    "max-runs": SearchSetting("most_runs", number),
    "min-runs": SearchSetting(None, number, 1),
    "initial-incumbent-runs": SearchSetting(None, number, 1),
    "initial-challenger-runs": SearchSetting(None, number, 1),
    "init-mode": SearchSetting(None, word, "classic"),
    "deterministic-instance-ordering": SearchSetting(None, truth, False),
    "iteration-limit": SearchSetting(None, limit, None),
}
_MODEL = {
    "rf-num-trees": SearchSetting("trees", number),
    "num-challengers": SearchSetting("local_searches", number),
    "num-ei-random": SearchSetting("random_candidates", number),
    "rand_prob": SearchSetting("random_share", number),
    "min_chall": SearchSetting("refit_challengers", number),
    "intensification-percentage": SearchSetting(None, number, 0.5),
    "exec-mode": SearchSetting(None, word, "smac"),
    "num-ls-random": SearchSetting(None, number, 0),
    "imputation-iterations": SearchSetting(None, number, 2),
    "rf_do_bootstrapping": SearchSetting(None, truth, True),
    "rf_min_samples_leaf": SearchSetting(None, number, 3),
    "rf_max_depth": SearchSetting(None, number, 20),
    "rf-ratio-features": SearchSetting(None, lambda text: round(number(text), 2), 0.83),
    "sls_n_steps_plateau_walk": SearchSetting(None, number, 10),
    "sls_max_steps": SearchSetting(None, limit, None),
    "transform_y": SearchSetting(None, word, "none"),
}


def _smac(split: int, components: int, log_model: bool, acquisition: str) -> dict[str, SearchSetting]:
    return {
        **_RACE,
        **_MODEL,
        "rf-split-min": SearchSetting(None, number, split),
        "num-pca": SearchSetting(None, number, components),
        "rf-log-model": SearchSetting(None, truth, log_model),
        "acq-func": SearchSetting(None, word, acquisition),
    }


SEARCH_SETTINGS = {
    "roar": _RACE,
    "smac2": _smac(10, 7, True, "exponential"),
    "smac3": _smac(3, 4, False, "ei"),
    "paramils": {
        "approach": SearchSetting("approach", word),
        "max-runs": SearchSetting("most_runs", number),
        "min-runs": SearchSetting(None, number, 1),
        "R": SearchSetting("random_starts", number),
        "random-restart": SearchSetting("restart_probability", number),
        "perturbation-length": SearchSetting("perturbation_steps", number),
        "adaptive-capping": SearchSetting("capping", truth),
        "aggressive-capping": SearchSetting("aggressive_capping", truth),
        "bound-multiplier": SearchSetting("bound_multiplier", number),
    },
    "gps": {
        "alpha": SearchSetting("alpha", number),
        "decay-rate": SearchSetting("decay", number),
        "min-runs": SearchSetting("fewest_runs", number),
        "instance-increment": SearchSetting("increment", number),
        "share-instance-order": SearchSetting("shared_pairs", truth),
        "bound-multiplier": SearchSetting(None, word, "adaptive"),
    },
}
SEARCH_KEYS = list(dict.fromkeys(key for settings in SEARCH_SETTINGS.values() for key in settings))

USUAL_KEYS = {folded(key): key for key in [*ALIASES, *UNSUPPORTED, *SEARCH_KEYS, *HARMLESS]} | {
    folded(alias): key for key, aliases in ALIASES.items() for alias in aliases.split()
}
