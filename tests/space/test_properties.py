"""Random logic against a plain interpreter, random conversions, and damaged files."""

import operator
import re
from itertools import product

import numpy as np
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from tests.support.spaces import SAMPLES, assert_same_configurations
from tunery.space_view import describe
from tunery_core.errors import InputError
from tunery_core.space import Space
from tunery_core.space_formats import parse_space, write_space
from tunery_core.space_formats.writing import WRITERS
from tunery_proto.space import Expression, Parameter, SpaceSpec

seeded = settings(derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
DOMAINS = {"c": ("x", "y", "z"), "o": ("low", "mid", "high"), "n": (0, 1, 2, 3), "k": (0, 1, 2, 3)}
COMPARE = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt}
name, constant = Expression.parameter, Expression.constant


def logic_over(*names):
    tests = []
    for each in names:
        values = st.sampled_from(DOMAINS[each] + ((-1, 9) if each in "nk" else ())).map(constant)
        ops = st.sampled_from(["==", "!="] if each == "c" else list(COMPARE))
        tests += [
            st.builds(Expression.of, ops, st.just(name(each)), values),
            st.builds(Expression.of, st.just("in"), st.just(name(each)), values, values),
        ]
    tests.append(st.just(Expression.of("inactive", name(names[-1]))))
    if "k" in names:
        sides = st.sampled_from([name("k"), Expression.of("-", constant(3), name("k"))])
        tests.append(st.builds(Expression.of, st.sampled_from(list(COMPARE)), st.just(name("n")), sides))
    return st.recursive(
        st.one_of(tests),
        lambda inner: (
            st.builds(Expression.of, st.sampled_from(["and", "or"]), inner, inner)
            | st.builds(Expression.of, st.just("not"), inner)
        ),
        max_leaves=4,
    )


@st.composite
def specs(draw):
    parameters = (
        Parameter(name="c", kind="categorical", values=DOMAINS["c"]),
        Parameter(name="o", kind="ordinal", values=DOMAINS["o"], condition=draw(st.none() | logic_over("c"))),
        Parameter(name="n", kind="integer", upper=3, condition=draw(st.none() | logic_over("c", "o"))),
        Parameter(name="k", kind="integer", upper=3, condition=draw(st.none() | logic_over("c", "o", "n"))),
    )
    return SpaceSpec(
        parameters=parameters, forbidden=draw(st.lists(logic_over(*DOMAINS), max_size=2)), has_default=False
    )


def interpret(node, values):
    """R's logic, with None for unknown."""
    if node.op in ("parameter", "constant"):
        return values.get(node.value) if node.op == "parameter" else node.value
    args = [interpret(arg, values) for arg in node.args]
    if node.op in ("and", "or"):
        decisive = node.op == "or"
        return decisive if decisive in args else None if None in args else not decisive
    if node.op in ("in", "inactive"):
        return args[0] in args[1:] if node.op == "in" else args[0] is None
    if None in args:
        return None
    args = [DOMAINS["o"].index(arg) if arg in DOMAINS["o"] else arg for arg in args]
    return {**COMPARE, "not": operator.not_, "-": operator.sub}[node.op](*args)


def interpreted_configurations(spec):
    found = set()
    for row in product(*DOMAINS.values()):
        values = {}
        for parameter, value in zip(spec.parameters, row, strict=True):
            if parameter.condition is None or interpret(parameter.condition, values):
                values[parameter.name] = value
        if not any(interpret(clause, values) for clause in spec.forbidden):
            found.add(as_text(values))
    return found


def as_text(values):
    return frozenset((name, str(value)) for name, value in values.items())


def as_set(space, matrix):
    return {as_text(space.values(row)) for row in matrix}


@settings(seeded, max_examples=80)
@given(specs())
def test_the_model_and_every_format_agree_with_a_plain_interpreter(spec):
    assume(expected := interpreted_configurations(spec))
    space = Space(spec)
    grid = np.array(list(product(*(range(len(values)) for values in DOMAINS.values()))), dtype=float)
    settled = space.settle(grid)
    assert as_set(space, settled[space.allowed(settled)]) == expected
    assert as_set(space, [row for row in map(space.settle, grid) if space.allowed(row)]) == expected
    assert space.size == len(expected)
    for format in ("yaml", "irace", "pcs", "pcs-old", "configspace-json"):
        try:
            text = write_space(spec, format)
        except InputError as error:
            assert "cannot say" in error.cause and format not in ("yaml", "irace")
            continue
        again = Space(parse_space(text))
        assert as_set(again, again.every_configuration()) == expected, text


@pytest.mark.parametrize("format", ["pcs", "irace", "configspace-json"])
@pytest.mark.parametrize("condition", ["x <= 0.5", "not (x > 2)", "0.5 < x", "x != 1", "n >= 2.5", "n < 1e9"])
def test_tests_on_wide_ranges_convert(condition, format):
    text = "x: {real: [0, 1], digits: 1}\nn: {int: [1, 20000], log: true}\n"
    text += f"c: {{values: [a], when: {condition}}}"
    spec = parse_space(text)
    assert_same_configurations(Space(spec), Space(parse_space(write_space(spec, format))))


PIECES = [
    *"{}[](),|&!=<>\"'`#:-*%^\n\t\0\\é",
    "",
    "1e999",
    "1e-320",
    "-1",
    "0",
    "9" * 400,
    "nan",
    "NA",
    "null",
]
PIECES += ["in", "log", "c(", "min()", "[forbidden]", "true", "²", "&a", "*a", "[]", "{}"]


@st.composite
def damaged(draw):
    words = re.findall(r"[\w.]+|\s+|.", draw(st.sampled_from(list(SAMPLES.values()))))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(words)))
        words[start : start + draw(st.integers(0, 2))] = [
            draw(st.sampled_from(PIECES) | st.sampled_from(words))
        ]
    return "".join(words)


@settings(seeded, max_examples=1_000)
@given(damaged(), st.sampled_from(list(WRITERS)))
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_a_damaged_file_gives_a_working_space_or_a_clear_error(text, format):
    try:
        space = Space(parse_space(text, "space.txt"))
    except InputError as error:
        assert error.file == "space.txt" and error.cause
        return
    rng = np.random.default_rng(0)
    for row in (space.default, *space.sample(rng, 3), *space.neighbours(space.default, rng)[:3]):
        assert space.vector(space.values(row)).tobytes() == row.tobytes()
    assert describe(space)
    try:
        written = write_space(space.spec, format)
    except InputError as error:
        assert "cannot say" in error.cause or "ConfigSpace refuses" in error.cause
    else:
        assert len(parse_space(written).parameters) == len(space.names)
