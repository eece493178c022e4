"""What people write before they have read the reference."""

import pytest

from tests.support.scenarios import NATIVE, SMAC, SPACE, load, refusal, write
from tunery_core.scenario import load_scenario


def written_inline(text):
    return "space: params.pcs\n", "space: |\n" + "".join(f"  {line}\n" for line in text.splitlines())


def test_a_parameter_files_text_may_stand_in_the_scenario(tmp_path):
    assert load(tmp_path, NATIVE, written_inline(SPACE)).spec.space == load(tmp_path, NATIVE).spec.space


def test_a_fault_in_such_text_has_both_lines(tmp_path):
    error = refusal(tmp_path, NATIVE, written_inline(SPACE.replace("[10]", "[500]")))
    assert error.line == 4
    assert error.cause.startswith("in line 2 of the space")


@pytest.mark.parametrize("files", [NATIVE, SMAC])
def test_a_folder_stands_for_its_scenario(tmp_path, files):
    assert load_scenario(write(tmp_path, files)).spec == load_scenario(tmp_path).spec


@pytest.mark.parametrize("budget", ["2h", "500"])
def test_a_budget_must_say_what_it_limits(tmp_path, budget):
    assert "{solver_time: 2h}" in str(refusal(tmp_path, NATIVE, ("{runs: 20}", budget)))


def test_a_misspelt_option_is_not_blamed_on_a_line_of_the_file(tmp_path):
    error = refusal(tmp_path, NATIVE, ("", "configurator: roar"), configurator="smac")
    assert (error.cause, error.line) == ("unknown configurator 'smac'", None)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("#!/bin/sh\r\necho\r\n", "has Windows line ends"),
        ("#!/usr/bin/env python3\r\n", "has Windows line ends"),
        ("#! /no/such/python -u\n", "needs /no/such/python, which does not exist"),
    ],
)
def test_a_script_that_cannot_start_is_told_why(tmp_path, script, cause):
    error = refusal(tmp_path, NATIVE | {"solve": script}, ("echo", "./solve"))
    assert (error.cause, error.line) == (f"'./solve' {cause}", 2)


def test_a_name_that_is_not_utf8_is_shown(tmp_path):
    error = refusal(tmp_path, NATIVE | {"train/caf\udce9.cnf": ""})
    assert error.cause == r"'train/caf\udce9.cnf' is not UTF-8"
