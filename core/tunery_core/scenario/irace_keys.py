"""The keys that irace knows."""

# ruff: noqa: SIM905

from tunery_core.scenario.translation import SearchSetting, folded, number, truth

TRANSLATED = """
    execDir parameterFile forbiddenFile configurationsFile digits instances trainInstancesDir
    trainInstancesFile testInstances testInstancesDir testInstancesFile targetRunner targetRunnerLauncher
    targetCmdline targetRunnerTimeout aclib deterministic maxExperiments minExperiments maxTime capping
    boundMax boundPar seed parallel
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
    "firstTest": SearchSetting(None, number, 5),
    "eachTest": SearchSetting(None, number, 1),
    "blockSize": SearchSetting(None, number, 1),
    "testType": SearchSetting(None, str.lower, "f-test"),
    "confidence": SearchSetting(None, number, 0.95),
    "mu": SearchSetting(None, number, 5),
    "nbIterations": SearchSetting(None, number, 0),
    "nbExperimentsPerIteration": SearchSetting(None, number, 0),
    "nbConfigurations": SearchSetting(None, number, 0),
    "minNbSurvival": SearchSetting(None, number, 0),
    "sampleInstances": SearchSetting(None, truth, True),
    "softRestart": SearchSetting(None, truth, True),
    "softRestartThreshold": SearchSetting(None, number, 1e-4),
    "elitist": SearchSetting(None, truth, True),
    "elitistNewInstances": SearchSetting(None, number, 1),
    "elitistLimit": SearchSetting(None, number, 2),
    "budgetEstimation": SearchSetting(None, number, 0.05),
    "cappingAfterFirstTest": SearchSetting(None, truth, False),
    "cappingType": SearchSetting(None, str.lower, "median"),
    "boundType": SearchSetting(None, str.lower, "candidate"),
    "boundDigits": SearchSetting(None, number, 0),
    "boundAsTimeout": SearchSetting(None, truth, True),
    "postselection": SearchSetting(None, truth, True),
}

USUAL_KEYS = {folded(key): key for key in [*TRANSLATED, *UNSUPPORTED, *HARMLESS, *SEARCH_SETTINGS]} | {
    folded(former): key for former, key in FORMER_NAMES.items()
}
