import re

from tests.support.commands import PROJECT
from tests.support.scenarios import NATIVE, load
from tunery_core.scenario.reference import with_current_tables

PAGE = PROJECT / "docs/scenario.md"


def test_the_tables_of_keys_are_current():
    text = PAGE.read_text()
    assert "| `test_budget` |" in text
    assert with_current_tables(text) == text, "Run: python -m tunery_core.scenario.reference docs/scenario.md"


def test_its_first_example_loads(tmp_path):
    example = re.search(r"```yaml\n(.*?)```", PAGE.read_text(), re.DOTALL)[1]
    spec = load(tmp_path, NATIVE | {"scenario.yaml": example}, remote=True).spec
    assert (spec.target.command[0], spec.budget.solver_time) == ("cadical", 1200)
