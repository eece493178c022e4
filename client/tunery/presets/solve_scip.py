"""Solves one model with SCIP: python solve_scip.py MODEL [OPTION=VALUE ...]

Besides SCIP's own options there are presolving, heuristics and separating, which set the emphasis of
each, and branching and nodeselection, which name the rule that comes first.
"""

import sys

from pyscipopt import Model, scip

FIRST_PRIORITY = 10_000_000

path, *options = sys.argv[1:]
settings = dict(option.split("=", 1) for option in options)
model = Model()
model.hideOutput()
for part, set_emphasis in [
    ("presolving", model.setPresolve),
    ("heuristics", model.setHeuristics),
    ("separating", model.setSeparating),
]:
    if (emphasis := settings.pop(part, "default")) != "default":
        set_emphasis(getattr(scip.PY_SCIP_PARAMSETTING, emphasis.upper()))
for part, priority in [("branching", "priority"), ("nodeselection", "stdpriority")]:
    if (rule := settings.pop(part, "default")) != "default":
        model.setParam(f"{part}/{rule}/{priority}", FIRST_PRIORITY)
for name, value in settings.items():
    kind = type(model.getParam(name))
    model.setParam(name, value == "true" if kind is bool else kind(value))
model.readProblem(path)
model.optimize()

status = model.getStatus()
if status == "optimal":
    print("optimum", model.getObjVal())
elif status in ("infeasible", "unbounded", "inforunbd"):
    print("optimum none")  # whether SCIP can tell the two apart depends on its options
else:
    sys.exit(f"SCIP ended with the status '{status}'")
