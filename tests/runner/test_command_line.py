import shlex
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.runner import command
from tunery_core.command_line import check_placeholders, recommended_command, render
from tunery_core.errors import InputError
from tunery_proto.target import CommandTarget, FunctionTarget

FIELDS = {"instance": "/a b/-c'.cnf", "seed": "7", "cutoff": "2.5", "params_file": "p.txt"}


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        (command("s {params} {instance}"), ["s", "--a=0.5", "--luby=true", "/a b/-c'.cnf"]),
        (command("s {params}", param_format="-{name} {value}"), ["s", "-a", "0.5", "-luby", "true"]),
        (command("s -a{a} {params} --seed={seed}"), ["s", "-a0.5", "--luby=true", "--seed=7"]),
        (command("s --off={off} {params}"), ["s", "--a=0.5", "--luby=true"]),
        (command("s {params}", param_formats={"luby": {"true": "-luby"}, "a": ""}), ["s", "-luby"]),
        (command("sh -c 's {params} ${HOME}'"), ["sh", "-c", "s --a=0.5 --luby=true ${HOME}"]),
        (
            command("""s 'x{2,3}' '{"a":{a},"b":{"c":{luby}}}' {{print}} {}"""),
            ["s", "x{2,3}", '{"a":0.5,"b":{"c":true}}', "{print}", "{}"],
        ),
    ],
)
def test_arguments(target, expected):
    assert render(target, {"a": 0.5, "luby": True}, FIELDS) == (expected, None)


@given(st.text())
def test_a_value_stays_one_piece_of_text(value):
    target = command("s {params} {b}", param_format="-{name} {value}")
    assert render(target, {"a": value, "b": value + "{seed}"}, FIELDS)[0] == [
        "s",
        "-a",
        value,
        value + "{seed}",
    ]


def test_exceptions_go_to_the_command_line_and_the_rest_to_the_options_file():
    target = command(
        "s {params} -f {params_file}", param_format="{name} = {value}", param_formats={"t": "-t{value}"}
    )
    assert render(target, {"a": 1, "t": 2}, FIELDS) == (["s", "-t2", "-f", "p.txt"], "a = 1\n")


def test_the_recommended_line_works_in_a_shell(tmp_path):
    target = command("cat {params_file} {instance}", param_format="{name} = {value}")
    (tmp_path / "INSTANCE").write_text("the instance")
    line = recommended_command(target, {"a": "it's $HOME", "b": 2})
    done = subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "a = it's $HOME\nb = 2\nthe instance"


def test_the_recommended_line_has_the_cutoff():
    line = recommended_command(command("s -t {cutoff} {params} {instance}"), {"a": "x y"}, 10.0)
    assert shlex.split(line) == ["s", "-t", "10", "--a=x y", "INSTANCE"]
    assert recommended_command(FunctionTarget(function="m:f"), {}) is None


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (command("s {params} {instanse}"), "Did you mean 'instance'"),
        (command("s {params}", checker=("c", "{seed}")), "{seed} in checker"),
        (command("s {params}", param_format="--{nam}={value}"), "Did you mean 'name'"),
        (command("s {params}", param_format="--{name}"), "has no {value}"),
        (command("s {params}", param_format="'{name} {value}"), "cannot split"),
        (command("s {params}", param_formats={"alpa": "-a"}), "Did you mean 'alpha'"),
        (command("s {alpha}"), "never passes the parameter 'beta'"),
        (command("s {alpha} --beta {beta}"), "'beta' can be inactive"),
    ],
)
def test_a_command_that_cannot_pass_every_configuration_is_refused(target, message):
    with pytest.raises(InputError) as refusal:
        check_placeholders(target, ["alpha", "beta"], ["beta"])
    assert message in str(refusal.value)


def test_braces_that_name_nothing_are_accepted():
    words = ("s", "{alpha}", "--beta={beta}", "x{2,3}", '{"a": 1}', "${HOME}", "{print $1}", "{{print}}")
    check_placeholders(CommandTarget(command=words), ["alpha", "beta"], ["beta"])
    assert render(CommandTarget(command=words), {"alpha": 1}, FIELDS)[0] == [
        "s",
        "1",
        *words[3:-1],
        "{print}",
    ]
