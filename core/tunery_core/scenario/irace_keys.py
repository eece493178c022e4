"""The keys that irace knows."""

# ruff: noqa: SIM905

from tunery_core.scenario.translation import SearchSetting, folded, number, truth, word

TRANSLATED = """
    execDir parameterFile forbiddenFile configurationsFile digits instances trainInstancesDir
    trainInstancesFile testInstances testInstancesDir testInstancesFile targetRunner targetRunnerLauncher
    targetCmdline targetRunnerTimeout aclib deterministic maxExperiments minExperiments maxTime capping
    boundMax boundDigits boundPar seed parallel
""".split()

FORMER_NAMES = {
    "hookRun": "targetRunner",
    "instanceDir": "trainInstancesDir",
    "instanceFile": "trainInstancesFile",
    "candidatesFile": "configurationsFile",
}

UNSUPPORTED = """
    targetEvaluator targetRunnerParallel targetRunnerLauncherArgs repairConfiguration recoveryFile parameters
    initConfigurations
""".split()

HARMLESS = """
    scenarioFile logFile debugLevel quiet testNbElites testIterationElites targetRunnerRetries
    targetRunnerData loadBalancing mpi batchmode minMeasurableTime
""".split()

SEARCH_SETTINGS = {
    "firstTest": SearchSetting("first_test", number),
    "eachTest": SearchSetting("each_test", number),
    "blockSize": SearchSetting("block_size", number),
    "testType": SearchSetting("test", lambda name: word(name).replace("friedman", "f-test")),
    "confidence": SearchSetting("confidence", number),
    "mu": SearchSetting("mu", number),
    "nbIterations": SearchSetting("iterations", number),
    "nbExperimentsPerIteration": SearchSetting("runs_per_iteration", number),
    "nbConfigurations": SearchSetting("configurations", number),
    "minNbSurvival": SearchSetting("survivors", number),
    "sampleInstances": SearchSetting("sample_instances", truth),
    "softRestart": SearchSetting("soft_restart", truth),
    "softRestartThreshold": SearchSetting("soft_restart_threshold", number),
    "elitist": SearchSetting("elitist", truth),
    "elitistNewInstances": SearchSetting("new_instances", number),
    "elitistLimit": SearchSetting("elitist_limit", number),
    "budgetEstimation": SearchSetting("budget_estimation", number),
    "cappingAfterFirstTest": SearchSetting("capping_after_first_test", truth),
    "cappingType": SearchSetting("capping_type", word),
    "boundType": SearchSetting("bound_type", word),
    "boundAsTimeout": SearchSetting("bound_as_timeout", truth),
    "postselection": SearchSetting("postselection", truth),
}

USUAL_KEYS = {folded(key): key for key in [*TRANSLATED, *UNSUPPORTED, *HARMLESS, *SEARCH_SETTINGS]} | {
    folded(former): key for former, key in FORMER_NAMES.items()
}
