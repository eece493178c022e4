"""The solvers that `tunery init` knows. Each has NAME.target.yaml and a space beside this file."""

import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from shutil import which

lazy import highspy
lazy from pyscipopt import Model

from tunery_core.command_line import value_text

FOLDER = Path(__file__).parent


@dataclass(frozen=True)
class Preset:
    name: str
    arguments: str
    space: str
    suffixes: tuple[str, ...] = ()
    """Of its instances; any file is one if there are none."""
    package: str | None = None
    """The Python package that solve_NAME.py drives, where the solver is no program."""
    defaults: Callable[[str, list[str]], dict[str, str]] | None = None
    """Asks the installed solver for these options' defaults, which change between its versions."""

    def is_installed(self, program: str) -> bool:
        return bool(find_spec(self.package) if self.package else which(program))


def _cadical_defaults(program: str, names: list[str]) -> dict[str, str]:
    text = subprocess.run([program, "--help"], capture_output=True, text=True, errors="replace").stdout
    listed = re.findall(r"^\s+--(\w+)=.*\[(true|false|-?\d+(?:e\d+)?)\]$", text, re.MULTILINE)
    return {name: value if value.isalpha() else str(int(float(value))) for name, value in listed}


def _highs_defaults(program: str, names: list[str]) -> dict[str, str]:
    options = highspy.Highs()  # type: ignore[no-untyped-call, unused-ignore]
    options.setOptionValue("output_flag", False)
    answers = {name: options.getOptionValue(name) for name in names}
    return {name: value_text(value) for name, (status, value) in answers.items() if status.name == "kOk"}


def _scip_defaults(program: str, names: list[str]) -> dict[str, str]:
    own = {name: value_text(value).removesuffix(".0") for name, value in Model().getParams().items()}
    return own | {name: "default" for name in names if "/" not in name}


_CNF = (".cnf", ".dimacs")
PRESETS = {
    preset.name: preset
    for preset in [
        Preset(
            "highs", "{instance} random_seed={seed} {params}", "highs.pcs", (".mps", ".lp"),
            package="highspy", defaults=_highs_defaults,
        ),
        Preset(
            "scip", "{instance} randomization/randomseedshift={seed} {params}", "scip.pcs",
            (".mps", ".lp", ".cip", ".opb", ".wbo", ".fzn", ".pip", ".nl"),
            package="pyscipopt", defaults=_scip_defaults,
        ),
        Preset(
            "cadical", "-q -n {params} --seed={seed} {instance}", "cadical.pcs", _CNF,
            defaults=_cadical_defaults,
        ),
        Preset(
            "clasp", "--quiet=2 {params} {instance}", "clasp.yaml", (*_CNF, ".wcnf", ".opb", ".aspif", ".sm"),
        ),
        Preset("minisat", "-verb=0 {params} {instance}", "minisat.pcs", _CNF),
    ]
}  # fmt: skip
TEMPLATE = Preset("other", "{params} {instance}", "other.yaml")


def preset_for(solver: str) -> Preset:
    """By the program's name, so that `./build/cadical-2.1` is CaDiCaL."""
    return PRESETS.get(re.split(r"[^a-z]", Path(solver).name.lower())[0], TEMPLATE)
