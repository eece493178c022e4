"""Checks configurations against the text of a space file, sharing no code with Tunery's readers.

Each rule is rewritten as Python over `c`, the configuration.
"""

import json
import operator
import re
from collections import defaultdict
from dataclasses import dataclass, field

import yaml

OPERATORS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt}
OPERATORS |= {"<=": operator.le, ">=": operator.ge}


@dataclass
class Oracle:
    choices: dict = field(default_factory=dict)
    ranges: dict = field(default_factory=dict)
    """Name to (lower, upper, whether it is whole). A bound may be another parameter's name."""
    ordinal: set = field(default_factory=set)
    conditions: dict = field(default_factory=lambda: defaultdict(list))
    forbidden: list = field(default_factory=list)

    def test(self, name, op, values):
        if name in self.ranges:
            values = [float(value) for value in values]
        else:
            values = [self.spelling(name, value) for value in values]
        if op in ("in", "=="):
            return f"c.get({name!r}, ...) in {tuple(values)!r}"
        if name in self.ordinal:
            order = self.choices[name]
            passing = [v for i, v in enumerate(order) if OPERATORS[op](i, order.index(values[0]))]
            return self.test(name, "in", passing)
        return f"({name!r} in c and c[{name!r}] {op} {values[0]!r})"

    def spelling(self, name, value):
        if value in self.choices[name]:
            return value
        return next(choice for choice in self.choices[name] if float(choice) == float(value))

    def faults(self, configurations):
        rules = {
            f"activity of {name}": f"({name!r} in c) != ({' and '.join(f'({t})' for t in tests)})"
            for name, tests in self.conditions.items()
        }
        rules |= {
            f"{name} missing": f"{name!r} not in c"
            for name in {*self.choices, *self.ranges} - {*self.conditions}
        }
        rules |= {f"forbidden: {clause}": clause for clause in self.forbidden}
        found = [
            what
            for what, rule in rules.items()
            if eval(f"lambda cs: [1 for c in cs if {rule}]")(configurations)
        ]
        return found + [(n, v) for c in configurations for n, v in c.items() if not self.in_domain(n, v, c)]

    def in_domain(self, name, value, configuration):
        if name in self.choices:
            return value in self.choices[name]
        lower, upper, whole = self.ranges[name]
        if isinstance(lower, str):
            lower = int(configuration[lower])
        if isinstance(upper, str):
            upper = configuration[upper]
        return lower <= value <= upper and isinstance(value, int if whole else float)


def oracle_for(path, format):
    text = path.read_text()
    if format.startswith("configspace"):
        return configspace_oracle(json.loads(text) if format.endswith("json") else yaml.safe_load(text))
    lines = [line for raw in text.splitlines() if (line := raw.split("#")[0].strip())]
    return irace_oracle(lines) if format.startswith("irace") else pcs_oracle(lines)


def items(text):
    return [re.sub(r"""^(["'])(.*)\1$""", r"\2", item.strip()) for item in text.split(",")]


def pcs_oracle(lines):
    oracle = Oracle()
    for line in lines:
        if match := re.match(r"([^\s{\[|]+)\s*(\w*)\s*(?:\{(.*?)\}|\[(.*?)\])\s*\[.*\](.*)", line):
            name, kind, values, ends, suffix = match.groups()
            if ends:
                oracle.ranges[name] = (*map(float, items(ends)), kind.startswith("int") or "i" in suffix)
            else:
                oracle.choices[name] = items(values)
                oracle.ordinal |= {name} if kind == "ordinal" else set()

    def python(text):
        def test(part):
            name, op, values = re.fullmatch(r"\s*([^\s=!<>]+)\s*(==|!=|<|>|=| in)\s*(.*?)\s*", part).groups()
            return oracle.test(name, {"=": "==", " in": "in"}.get(op, op), items(values.strip("{}")))

        return " or ".join(" and ".join(map(test, term.split("&&"))) for term in text.split("||"))

    for line in lines:
        if line.startswith("{"):
            oracle.forbidden.append(python(line[1:-1].replace(",", "&&")))
        elif "|" in line:
            child, condition = line.split("|", 1)
            oracle.conditions[child.strip()].append(python(condition))
    return oracle


def irace_oracle(lines):
    oracle = Oracle()
    matches = [re.match(r'(\S+)\s+".*?"\s+(\w)\S*\s*\((.*?)\)\s*(?:\|(.*))?$', line) for line in lines]
    for name, kind, domain, _ in (match.groups() for match in matches if match):
        if kind in "co":
            oracle.choices[name] = items(domain)
        else:
            oracle.ranges[name] = (*(e if e.isalpha() else float(e) for e in items(domain)), kind == "i")

    def python(text):
        def test(match):
            return oracle.test(match[1], match[3] or "in", items(match[2] or match[4]))

        text = re.sub(r"\|+", " or ", re.sub("&+", " and ", text))
        return re.sub(r"""([\w.]+)\s*(?:%in%\s*c?\((.*?)\)|([=!<>]=?)\s*("[^"]*"|[^\s()]+))""", test, text)

    for line, match in zip(lines, matches, strict=True):
        if match and match[4]:
            oracle.conditions[match[1]].append(python(match[4]))
        elif not match and not line.startswith(("[", "digits")):
            oracle.forbidden.append(python(line))
    return oracle


def configspace_oracle(document):
    oracle = Oracle()
    for entry in document["hyperparameters"]:
        if "lower" in entry:
            oracle.ranges[entry["name"]] = (entry["lower"], entry["upper"], "int" in entry["type"])
        else:
            oracle.choices[entry["name"]] = entry.get("choices") or [entry["value"]]

    def python(rule):
        if parts := rule.get("conditions") or rule.get("clauses"):
            return "(" + f" {rule['type'].lower()} ".join(map(python, parts)) + ")"
        op = {"EQ": "==", "EQUALS": "==", "NEQ": "!=", "GT": ">", "LT": "<", "IN": "in"}[rule["type"]]
        return oracle.test(rule.get("parent") or rule["name"], op, rule.get("values") or [rule["value"]])

    for rule in document["conditions"]:
        oracle.conditions[rule["child"]].append(python(rule))
    oracle.forbidden = [python(rule) for rule in document["forbiddens"]]
    return oracle
