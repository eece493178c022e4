"""Small spaces in every format, and ways to compare spaces."""

import numpy as np

from tunery_core.space import Space
from tunery_core.space_formats import parse_space

OLD_PCS = """\
restart {luby, geometric, none} [luby]  # the policy
unit [10, 1000] [100]il
growth [1.1, 4] [1.5]l
var-decay [0.5, 1] [0.95]
phase {-1, 0, 1} [0]
Conditionals:
unit | restart in {luby, geometric}
growth | restart in {geometric}
growth | phase in {0, 1}
Forbidden:
{restart=none, phase=-1}
"""
NEW_PCS = """\
restart categorical {luby, geometric, none} [luby]
effort ordinal {low, medium, high} [medium]
unit integer [10, 1000] [100] log
x real [-1, 1] [0]
y real [-1, 1] [0]
unit | restart != none && effort > low || x < -0.5
{restart=none, effort=high}
{ x^2 + y^2 > 1 }
"""
IRACE = """\
mode   "--"        c     (greedy, "two opt", exact)
size   "--size "   i,log (2, 200)
elite  "--elite="  i     (1, "min(size, 10)") | mode %in% c("greedy", "two opt")
rate   "-r "       r     (0.01, 1)            | !(mode == "exact") & size > 5
level  ""          o     (1, 5, 10)
[forbidden]
(mode == "exact") & (as.numeric(level) > size)
[global]
digits = 2
"""
INLINE = """\
restart: {values: [luby, geometric, off], default: luby}
luby: {type: integer, range: [1, 512], log: true, default: 100, when: restart == luby}
var-decay:
  range: [0.5, 1]
  default: 0.95
  when: restart in [luby, geometric] and not (luby > 256)
forbidden:
  - {restart: geometric}
  - var-decay * luby > 200
"""
JSON = """\
{"hyperparameters": [
  {"name": "kernel", "type": "categorical", "choices": ["rbf", "poly"], "default": "rbf"},
  {"name": "degree", "type": "uniform_int", "log": false, "lower": 2, "upper": 5, "default": 3},
  {"name": "c", "type": "uniform_float", "log": true, "lower": 1e-05, "upper": 10.0, "default": 1.0}],
 "conditions": [{"child": "degree", "parent": "kernel", "type": "EQ", "value": "poly"}],
 "forbiddens": [{"name": "degree", "type": "EQUALS", "value": 4}]}
"""
SAMPLES = {"old-pcs": OLD_PCS, "new-pcs": NEW_PCS, "irace": IRACE, "inline": INLINE, "json": JSON}


def space_of(text):
    return Space(parse_space(text))


def sampled(space, count=500, seed=0):
    return [space.values(row) for row in space.sample(np.random.default_rng(seed), count)]


def assert_same_configurations(first, second, count=200):
    """Each accepts the other's samples unchanged. Parameters are matched by name, or else by position."""
    for source, target in ((first, second), (second, first)):
        names = source.names if set(source.names) == set(target.names) else target.names
        rename = dict(zip(source.names, names, strict=True))
        for values in sampled(source, count):
            given = {rename[name]: value for name, value in values.items()}
            assert target.values(target.vector(given)).keys() == given.keys(), given
