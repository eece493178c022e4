from contextlib import suppress

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.commands import shared, tunery, tunery_json
from tests.support.scenarios import IRACE, NATIVE, SMAC, load, logged_calls, refusal, write
from tunery_core.errors import InputError
from tunery_core.scenario import irace_keys, load_scenario, smac_keys
from tunery_core.scenario.conversion import convert_scenario
from tunery_scheduler.configurators.base import installed

BOTH = pytest.mark.parametrize("files", [IRACE, SMAC], ids=["irace", "smac"])


def test_an_irace_scenario(tmp_path):
    scenario = load(tmp_path, IRACE)
    spec = scenario.spec
    assert (spec.objective, spec.budget.runs, spec.workers, spec.deterministic) == ("quality", 100, 1, False)
    assert (spec.target.command, spec.target.directory) == (
        (f"{tmp_path}/target-runner",),
        f"{tmp_path}/arena",
    )
    assert (spec.train[2].name, spec.train[2].arguments) == (f"{tmp_path}/train/c.cnf", "--time 3")
    assert spec.space.has_default and [each.default for each in spec.space.parameters] == ["luby", 10, 2e-5]
    assert "Used only with --configurator irace: firstTest." in scenario.notices


def test_irace_with_capping_tunes_for_time(tmp_path):
    spec = load(
        tmp_path, IRACE, ("maxExperiments = 2 * 50L", "maxTime = 60; boundMax = 4; boundPar = 10")
    ).spec
    assert (spec.objective, spec.cutoff, spec.penalty, spec.budget.solver_time) == ("runtime", 4, 10, 60)
    assert spec.target.passes_bound


def test_a_smac_scenario(tmp_path):
    spec = load(
        tmp_path, SMAC, ("mean10", "PAR1000 # harsh"), ("", "tuner-timeout=inf\nwallClockLimit\t= 9")
    ).spec
    assert (spec.objective, spec.cutoff, spec.penalty) == ("runtime", 5, 1000)
    assert spec.budget.model_dump() == {"solver_time": None, "wall_time": 9, "runs": 30}
    assert (spec.train[0].name, spec.train[0].arguments, spec.train[0].files) == ("../train/a.cnf", "SAT", ())


def test_aclibs_paths_start_above_the_scenario(tmp_path):
    spec = load(tmp_path, SMAC).spec
    (tmp_path / "scenarios/sat").mkdir(parents=True)
    moved = load_scenario((tmp_path / "scenario.txt").rename(tmp_path / "scenarios/sat/scenario.txt")).spec
    assert (moved.target, moved.train) == (spec.target, spec.train)


def test_training_instances_are_never_tested_on(tmp_path):
    scenario = load(tmp_path, SMAC, ("", "test_instance_file = list.txt"))
    assert scenario.spec.test == () and "as training instances: 3 of 3" in scenario.notices[-1]


@pytest.mark.parametrize(
    ("files", "old", "new", "line", "words"),
    [
        (SMAC, "cutoff_time", "cutof_time", 6, "Did you mean 'cutoff_time'?"),
        (SMAC, "= 5", "= five", 6, "not a number"),
        (SMAC, "mean10", "median", 5, "not supported"),
        (SMAC, "= runtime", "= runlength", 4, "not supported"),
        (SMAC, "", "cutoff_length = 1000", 11, "not supported"),
        (SMAC, "params.pcs", "none.pcs", 8, "does not exist"),
        (SMAC, "list.txt", "x" * 300, 9, "does not exist"),
        (IRACE, "./arena", "\0", None, "control characters"),
        (SMAC, "wrapper.sh", "none.sh", 1, "not found"),
        (SMAC, "runcount-limit = 30", "", None, "no budget"),
        (IRACE, "firstTest", "fristTest", 8, "Did you mean 'firstTest'?"),
        (IRACE, "", 'targetEvaluator = "./evaluate"', 9, "not supported"),
        (IRACE, "", 'seed = system("touch x")', 9, "R code is not run"),
        (IRACE, "", "targetRunner = function(x) { 1 }", 9, "R code is not run"),
        (IRACE, "./arena", "./nowhere", 3, "does not exist"),
    ],
)
def test_bad_input_gets_its_own_line(tmp_path, files, old, new, line, words):
    error = refusal(tmp_path, files, (old, new))
    assert (error.file, error.line) == (tmp_path / "scenario.txt", line)
    assert words in str(error)


@pytest.mark.parametrize("files", [IRACE, SMAC, NATIVE], ids=["irace", "smac", "yaml"])
@pytest.mark.parametrize("ending", ["\r\n", "\r", "  # remark\n\n"])
def test_line_endings_and_comments_change_nothing(tmp_path, files, ending):
    clean = load(tmp_path, files).spec
    saved = {
        name: "\ufeff" + text.replace("\n", ending) for name, text in files.items() if name[-3:] in "txt aml"
    }
    assert load(tmp_path, files | saved).spec == clean


@BOTH
@pytest.mark.parametrize("out", ["scenario.yaml", "deep/er/other.yaml"])
def test_convert_writes_the_same_job_and_replaces_nothing(tmp_path, files, out):
    original = write(tmp_path, files)
    tunery("convert", original, "--out", tmp_path / out)
    assert load_scenario(tmp_path / out).spec == load_scenario(original).spec
    assert "already exists" in tunery("convert", original, "--out", tmp_path / out, status=2).stderr


@BOTH
def test_run_works_in_the_users_folder(tmp_path, files):
    write(tmp_path, files)
    status = tunery_json("run", "scenario.txt", "--configurator", "roar", cwd=tmp_path)
    assert status["best"]["restart"] == "never"
    assert {call[0] for call in logged_calls(tmp_path)} == {f"{tmp_path}/arena"}


@pytest.mark.parametrize("configurator", ["auto", "irace", "smac2", "paramils", "gga", "gps"])
def test_an_irace_runner_gets_whole_bounds_from_any_configurator(tmp_path, configurator):
    write(tmp_path, IRACE, ("maxExperiments = 2 * 50L", "maxTime = 40\nboundMax = 3"))
    status = tunery_json("run", "scenario.txt", "--configurator", configurator, cwd=tmp_path)
    assert status["best"]["restart"] == "never"
    assert {call[7] for call in logged_calls(tmp_path)} <= {"1", "2", "3"}


def test_settings_reach_their_own_configurator_alone(tmp_path):
    edit = ("", 'testType = "friedman"\nsoftRestart = FALSE')
    settings = load(tmp_path, IRACE, edit, configurator="irace").spec.configurator.settings
    assert settings == {"first_test": 2, "test": "f-test", "soft_restart": False}
    edit = ("", "approach = BASIC\nN = 7\nnum-pca = 2")
    scenario = load(tmp_path, SMAC, edit, configurator="paramils")
    assert scenario.spec.configurator.settings == {"approach": "basic", "most_runs": 7}
    assert "Not used by the configurator paramils: num-pca." in scenario.notices
    assert refusal(tmp_path, SMAC, edit, configurator="smac2").line == 13


@pytest.mark.parametrize("name", ["irace", *smac_keys.SEARCH_SETTINGS])
def test_every_translated_setting_exists(name):
    known = smac_keys.SEARCH_SETTINGS.get(name, irace_keys.SEARCH_SETTINGS)
    assert {each.name for each in known.values()} - {None} <= installed()[name].load().model_fields.keys()


@pytest.mark.parametrize(
    ("name", "budget", "cutoff", "penalty"),
    [
        ("gps-artificial", {"solver_time": 21600, "runs": 400}, 600, None),
        ("irace-acotsp", {"runs": 5000}, None, None),
        ("irace-sparkle", {"solver_time": 1750}, None, None),
        ("irace-vignette", {"runs": 1000}, None, None),
        ("paramils-sparkle", {"runs": 100}, 60, None),
        ("selector-glucose", {"wall_time": 172800}, 300, 1),
        ("smac2-sparkle", {"solver_time": 600, "wall_time": 600, "runs": 100}, 60, None),
        ("smac3-branin-written", {"runs": 500}, None, None),
        ("smac3-spear-written", {"wall_time": 1000}, 5, 10),
        ("smac3-spear", {"wall_time": 1000}, 5, 10),
    ],
)
def test_real_scenarios(tmp_path, name, budget, cutoff, penalty):
    keys = yaml.safe_load(convert_scenario(shared(f"corpus/scenario/{name}.txt"), tmp_path)[0])
    assert (keys["budget"], keys.get("cutoff"), keys.get("penalty")) == (budget, cutoff, penalty)
    for configurator in installed().names - {"given"}:
        assert (
            configurator in convert_scenario(shared(f"corpus/scenario/{name}.txt"), tmp_path, configurator)[0]
        )
    assert keys["target"]["protocol"] == ("irace" if "irace" in name else "classic")


JUNK = st.sampled_from([*"\n\t\0 =:#\"'{}[](),*-.9\\", "", "1e999", "null", "c(1,2)", "[]", "{}", "x" * 300])


@pytest.mark.parametrize("files", [IRACE, SMAC, NATIVE], ids=["irace", "smac", "yaml"])
def test_a_mutated_scenario_gives_a_job_or_a_clear_error(tmp_path, files):
    path = write(tmp_path, files)
    clean = path.read_text()

    @settings(max_examples=150)
    @given(st.lists(st.tuples(st.integers(0, len(clean)), st.integers(0, 9), JUNK), min_size=1, max_size=3))
    def mutate(edits):
        text = clean
        for start, length, junk in edits:
            text = text[:start] + junk + text[start + length :]
        path.write_text(text)
        with suppress(InputError):
            assert load_scenario(path).spec.train

    mutate()
