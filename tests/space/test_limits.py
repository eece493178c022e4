"""Spaces far larger than real ones work, and input past a limit is refused without a hang."""

import pytest

from tests.support.spaces import sampled, space_of
from tunery_core.errors import InputError
from tunery_core.space_formats import parse_space, read_space, write_space

pytestmark = pytest.mark.timeout(120)
LONG = 300_000


def test_a_chain_of_over_a_thousand_conditions():
    lines = [f"p{i} {{on, off}} [on]\np{i} | p{i - 1} in {{on}}" for i in range(1_199, 0, -1)]
    space = space_of("\n".join([*lines, "p0 {on, off} [on]"]))
    assert len(space.values(space.default)) == 1_200
    assert all(list(values.values()).count("off") == 1 for values in sampled(space, 100))
    for format in ("pcs", "configspace-json"):
        assert parse_space(write_space(space.spec, format)) == space.spec


def test_long_flat_expressions_are_not_nesting():
    alternatives = " | ".join(f"n == {2 * i}" for i in range(2_000))
    space = space_of(f'n "" i (0, 3999)\n[forbidden]\n{alternatives}\n{" + ".join(["n"] * 500)} < 0')
    assert space.size == 2_000


@pytest.mark.parametrize(
    "expression",
    ["!" * 5_000 + "n", "abs(" * 5_000 + "n" + ")" * 5_000, "n" + " - 1" * 5_000, "n" + "^2" * 5_000],
    ids=["not", "calls", "minus", "power"],
)
def test_deep_expressions_are_refused(expression):
    with pytest.raises(InputError, match="nested more than 50 deep"):
        parse_space(f'n "" i (0, 9)\nx "" r (0, 1) | {expression}')


def test_too_many_parameters_and_bytes_are_refused(tmp_path):
    with pytest.raises(InputError, match="more than 20,000 parameters"):
        parse_space("".join(f"p{i} [0, 1] [0]\n" for i in range(20_001)))
    (tmp_path / "space").write_text("#" * 17 * 2**20)
    with pytest.raises(InputError, match="larger than 16 MiB"):
        read_space(tmp_path / "space")


@pytest.mark.parametrize(
    "start",
    [
        "",
        "a {x} [x]\nb | ",
        "a {x} [x]\n{",
        "a {x} [",
        'a "" c (x)\nb "" i (',
        'a "" c (x)\n[forbidden]\n',
        "a: ",
        '{"a": ',
    ],
)
@pytest.mark.parametrize("piece", ["(", "[", '"', "] ", "a:", "1", " ", "a-"])
def test_long_lines_of_rubbish_end_in_an_error(start, piece):
    with pytest.raises(InputError):
        parse_space(start + piece * LONG + "?")
