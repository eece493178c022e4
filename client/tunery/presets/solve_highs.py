"""Solves one model with HiGHS: python solve_highs.py MODEL [OPTION=VALUE ...]"""

import sys
from importlib.machinery import PathFinder

# The highspy package imports numpy, which takes longer than many a solve; its compiled core does not.
if not (package := PathFinder.find_spec("highspy")):
    sys.exit("HiGHS is not installed: pip install highspy")
sys.modules["highspy"] = type(sys)("highspy")
sys.modules["highspy"].__path__ = list(package.submodule_search_locations or ())

from highspy._core import HighsStatus, _Highs  # noqa: E402

model, *options = sys.argv[1:]
highs = _Highs()
for option in ["output_flag=false", "threads=1", *options]:
    name, _, value = option.partition("=")
    if highs.setOptionValue(name, value) != HighsStatus.kOk:
        sys.exit(f"HiGHS refuses {option}")
if highs.readModel(model) == HighsStatus.kError:
    sys.exit(f"HiGHS cannot read {model}")
highs.run()

status = highs.modelStatusToString(highs.getModelStatus())
if status == "Optimal":
    print("optimum", highs.getObjectiveValue())
elif "infeasible" in status.lower() or status == "Unbounded":
    print("optimum none")  # whether HiGHS can tell the two apart depends on its options
else:
    sys.exit(f"HiGHS ended with the status '{status}'")
