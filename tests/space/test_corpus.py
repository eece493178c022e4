"""Real files from public repositories."""

import csv
from functools import cache
from io import StringIO

import pytest

from tests.support.commands import PROJECT, shared
from tests.support.space_oracle import oracle_for
from tests.support.spaces import assert_same_configurations, sampled
from tunery_core.errors import InputError
from tunery_core.space import Space
from tunery_core.space_formats import (
    from_configspace,
    parse_space,
    read_configurations,
    read_space,
    write_space,
)

MANIFEST = PROJECT.parent / "shared/corpus/MANIFEST.tsv"
LINES = MANIFEST.read_text().splitlines() if MANIFEST.exists() else []
ENTRIES = [
    pytest.param(entry, id=entry["file"])
    for entry in csv.DictReader(LINES, delimiter="\t", quoting=csv.QUOTE_NONE)
    if entry["parameters"] != "-" and "INVALID" not in entry["quirk"]
] or [pytest.param(None, marks=pytest.mark.skip(reason="needs ../shared/corpus"))]
OWN_FORMAT = {"pcs-new": "pcs", "paramils": "pcs-old", "irace-parameters": "irace"}


@cache
def spec_of(file):
    return read_space(shared(f"corpus/{file}"))


@pytest.mark.parametrize("entry", ENTRIES)
def test_counts_are_the_manifests(entry):
    spec = spec_of(entry["file"])
    assert len(spec.parameters) == int(entry["parameters"])
    assert sum(p.condition is not None for p in spec.parameters) == int(entry["conditional_parameters"])
    assert len(spec.forbidden) == int(entry["forbidden"])


@pytest.mark.parametrize("entry", ENTRIES)
def test_ten_thousand_samples_obey_the_files_own_text(entry):
    oracle = oracle_for(shared(f"corpus/{entry['file']}"), entry["format"])
    assert len(oracle.conditions) == int(entry["conditional_parameters"])
    assert len(oracle.forbidden) == int(entry["forbidden"])
    assert oracle.faults(sampled(Space(spec_of(entry["file"])), 10_000)) == []


def test_the_independent_check_sees_faults():
    oracle = oracle_for(shared("corpus/irace/acotsp-parameters.txt"), "irace-parameters")
    good = {"algorithm": "as", "localsearch": "0", "alpha": 1.0, "beta": 0.0, "rho": 0.5, "ants": 10}
    assert oracle.faults([good]) == []
    for change in ({"q0": 0.5}, {"algorithm": "acs"}, {"alpha": 0.0}, {"ants": 4}):
        assert len(oracle.faults([good | change])) == 1


@pytest.mark.parametrize("entry", ENTRIES)
def test_writing_then_reading_gives_the_same_space(entry):
    spec = spec_of(entry["file"])
    for format in (OWN_FORMAT.get(entry["format"], entry["format"]), "yaml"):
        again = parse_space(write_space(spec, format))
        if format == "configspace-yaml":  # its one != has a conditional parent, and is written as <
            assert_same_configurations(Space(spec), Space(again))
        else:
            assert {p.name: p for p in again.parameters} == {p.name: p for p in spec.parameters}
        assert (again.forbidden, again.has_default) == (spec.forbidden, spec.has_default)


@pytest.mark.parametrize("format", ["pcs", "pcs-old", "irace", "configspace-json"])
@pytest.mark.parametrize("entry", ENTRIES)
def test_other_formats_allow_the_same_configurations_or_say_why_not(entry, format):
    spec = spec_of(entry["file"])
    try:
        text = write_space(spec, format)
    except InputError as error:
        assert "cannot say" in error.cause
        assert format != "irace"
    else:
        assert_same_configurations(Space(spec), Space(parse_space(text)), count=20)


@pytest.mark.parametrize("format", ["json", "yaml"])
def test_configspace_loads_what_tunery_writes(format):
    from ConfigSpace import ConfigurationSpace

    spec = spec_of("pcs/pbo-ccsat.pcs")
    load = getattr(ConfigurationSpace, f"from_{format}")
    theirs = load(StringIO(write_space(spec, f"configspace-{format}")))
    assert_same_configurations(Space(spec), Space(from_configspace(theirs)))


def test_the_invalid_file_is_refused():
    with pytest.raises(InputError, match=r"proxy\.pcs:7: .*log scale needs a positive range"):
        spec_of("pcs/selector-proxy.pcs")


def test_separate_forbidden_and_configuration_files():
    folder = shared("corpus/irace")
    spec = read_space(folder / "acotsp-parameters.txt", forbidden_file=folder / "acotsp-forbidden.txt")
    assert spec.forbidden == spec_of("irace/acotsp-parameters.txt").forbidden * 2
    assert read_configurations(folder / "acotsp-default.txt", spec) == [
        {"algorithm": "as", "localsearch": "0", "alpha": 1.0, "beta": 1.0, "rho": 0.95, "ants": 10}
    ]
    found = read_configurations(folder / "nsga2-default.txt", spec_of("irace/nsga2-parameters.txt"))
    assert [values["eta_c"] for values in found] == [15, 20]
