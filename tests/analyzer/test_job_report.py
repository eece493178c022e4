import html
import math
import sys

import numpy as np
import pytest

from benchmarks.false_claims import comparison_claims, job_claims
from tests.support.commands import tunery, tunery_json
from tests.support.simulated import simulated_spec
from tunery.embedded import run_aside
from tunery_analyzer.document import Figure, Table
from tunery_analyzer.formats import html_page
from tunery_analyzer.jobs.report import job_report
from tunery_analyzer.jobs.runs import JobRuns
from tunery_core.simulation import load_model
from tunery_core.space import Space
from tunery_proto.jobs import Budget

SOLVER = """
import sys
options = dict(word[2:].split("=") for word in sys.argv[2:])
if options["mode"] == "<broken>":
    sys.exit("<b>no such mode</b>")
print("score", 100 * float(options["x"]) + float(options["y"]) + len(sys.argv[1]))
"""
SCENARIO = f"""
name: <i>mine</i>
target:
  command: {sys.executable} -S solver.py {{instance}} {{params}}
  cost: score (\\S+)
  files: [solver.py]
space:
  x: {{type: real, range: [0, 1], default: 0.1}}
  y: {{type: real, range: [0, 1], default: 0.1}}
  mode: {{values: [plain, <broken>], default: plain}}
instances: {{train: [{{name: a}}, {{name: bb}}], test: [{", ".join(f"{{name: {'c' * n}}}" for n in range(1, 9))}]}}
objective: quality
maximize: true
deterministic: true
configurator: roar
budget: {{runs: 64}}
"""


def blocks(report, kind):
    return {block.name: block for part in report.sections for block in part.blocks if isinstance(block, kind)}


def test_a_run_leaves_a_report_that_tells_the_result(tmp_path):
    (tmp_path / "solver.py").write_text(SOLVER)
    (tmp_path / "scenario.yaml").write_text(SCENARIO)
    status = tunery_json("run", tmp_path / "scenario.yaml", "--out", tmp_path / "job", "--workers", 1)
    page = (tmp_path / "job/report.html").read_text()
    text = html.unescape(page)
    assert status["verdict"] in text
    assert status["command"] in text
    assert "--mode=<broken>" in text
    assert "<b>no such mode</b>" in text
    assert "Above the line the best configuration wins, as it does on 8 of 8." in text
    assert not any(markup in page for markup in ("<i>mine", "<b>", "<broken>", "http:", "https:"))
    assert text.index("<span>x</span>") < text.index("<span>y</span>")
    tunery("report", tmp_path / "job", "--out", tmp_path / "again.html")
    assert (tmp_path / "again.html").read_text() == page


def test_a_folder_without_a_job_is_refused(tmp_path):
    assert "there is no job here" in tunery("report", tmp_path, status=2).stderr


@pytest.fixture(scope="module")
def easy():
    landscape = {
        "important": 2,
        "headroom": 20,
        "interactions": 0,
        "conditional": 0,
        "noise": 0.05,
        "heavy_tail": 0,
    }
    return run_aside(
        simulated_spec(landscape=landscape | {"forbidden": 0, "crash_regions": 0}, budget=Budget(runs=900))
    )


def test_the_largest_gain_is_credited_to_a_parameter_that_matters(easy):
    first = blocks(job_report(easy), Table)["changes"].rows[0]
    assert first[0].text in load_model(easy.spec.target, Space(easy.spec.space)).important
    assert math.exp(first[3].value) > 1.5


def test_the_incumbents_estimates_are_near_the_truth(easy):
    space = Space(easy.spec.space)
    model, names = load_model(easy.spec.target, space), [instance.name for instance in easy.spec.train]
    runs = JobRuns(easy)
    truth = [
        model.expected_cost(space.vector(one.values), names, easy.spec.cutoff, 10) for one in runs.incumbents
    ]
    assert runs.incumbent_costs() == pytest.approx(truth, rel=0.35)


def test_the_budget_is_accounted_for(easy):
    tables = blocks(job_report(easy), Table)
    for name in ("spent-on", "endings"):
        runs, seconds = np.array([[row[1].value, row[2].value] for row in tables[name].rows]).sum(axis=0)
        assert (runs, seconds) == pytest.approx((easy.status.runs, easy.status.solver_seconds))


@pytest.mark.parametrize(("runs", "words"), [(20, "too early to tell"), (600, "unlikely to help")])
def test_more_budget_is_called_useless_only_after_a_long_search(runs, words):
    landscape = {"headroom": 1, "fragility": 50, "noise": 0, "heavy_tail": 0, "parameters": 6, "important": 6}
    record = run_aside(simulated_spec(landscape=landscape, budget=Budget(runs=runs)))
    assert words in html_page(job_report(record))


def test_a_job_without_runs_has_a_report(easy):
    status = easy.status.model_copy(update={"runs": 0, "test": None, "train": None, "verdict": ""})
    report = job_report(easy.model_copy(update={"runs": (), "incumbents": (), "status": status}))
    assert not blocks(report, Figure)
    assert "no verdict" in html_page(report)


def test_a_gain_that_is_not_there_is_claimed_in_at_most_one_trial_in_twenty():
    rng = np.random.default_rng(0)
    assert np.mean([comparison_claims(rng, 20, "timeouts") for _ in range(400)]) <= 0.05


def test_the_runs_on_which_the_best_was_chosen_prove_no_gain():
    assert not any(job_claims(seed, test_instances=0, configurator="irace") for seed in range(8))
