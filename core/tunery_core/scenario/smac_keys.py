"""The keys that SMAC2, SMAC3 1.x, ParamILS and GPS know. Case, hyphens and underscores never matter."""

# ruff: noqa: SIM905

from tunery_core.scenario.translation import SearchSetting, folded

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
    "num-ei-random": "numEIRandomConfigs",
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

SEARCH_KEYS = [
    *NOT_SMAC,
    *"""
    min-runs max-runs adaptive-capping ac-add-slack ac-mult-slack intensification-percentage rf-num-trees
    rf-split-min rf-ratio-features rf-log-model rf_min_samples_leaf rf_max_depth rf_do_bootstrapping num-pca
    num-challengers num-ei-random num-ls-random acq-func exec-mode init-mode iteration-limit
    initial-incumbent-runs initial-challenger-runs imputation-iterations deterministic-instance-ordering
    always_race_default rand_prob transform_y min_chall sls_n_steps_plateau_walk sls_max_steps
    acq_opt_challengers use_ta_time
    """.split(),
]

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
    post-process-multiple-test-correction
""".split()

SEARCH_SETTINGS: dict[str, dict[str, SearchSetting]] = {}

USUAL_KEYS = {folded(key): key for key in [*ALIASES, *UNSUPPORTED, *SEARCH_KEYS, *HARMLESS]} | {
    folded(alias): key for key, aliases in ALIASES.items() for alias in aliases.split()
}
