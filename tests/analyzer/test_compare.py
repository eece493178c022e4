import csv
import json
from xml.etree import ElementTree

import numpy as np
import pytest

from tests.support.commands import shared, tunery, tunery_json
from tunery.reports import compare_file
from tunery_core.errors import InputError

WIDE = "scenario,default,a,b\none,10,2.5,6\ntwo,8,,4\nthree,5,5,7\n"


@pytest.fixture
def compare(tmp_path):
    def findings(text, **options):
        (tmp_path / "results.csv").write_text(text)
        found = compare_file(tmp_path / "results.csv", **options)
        json.dumps(found, allow_nan=False)
        return found

    return findings


def test_the_published_table_gives_the_recomputed_values():
    found = tunery_json("compare", shared("data/seed/table_3_1.csv"))
    expected = [
        (found, [6, 4.625, 2.55, 3.35, 5.025, 5.75, 5.7, 3], (43.872, 2.26e-7), 2.3477),
        (
            found["complete"],
            [6.3571, 5.1071, 2.1786, 3.4643, 5.8571, 5, 4.9286, 3.1071],
            (34.1995, 1.58e-5),
            2.806,
        ),
    ]
    for part, ranks, (statistic, p_value), critical in expected:
        assert list(part["ranks"].values()) == pytest.approx(ranks, abs=1e-4)
        assert part["friedman"]["statistic"] == pytest.approx(statistic, abs=1e-3)
        assert part["friedman"]["p_value"] == pytest.approx(p_value, rel=5e-3)
        assert part["critical_difference"] == pytest.approx(critical, abs=1e-4)
    assert list(found["shapley"].values()) == pytest.approx(
        [1.5293, 5.674, 3.4729, 1.8973, 1.1567, 1.0083, 5.2615], abs=1e-4
    )
    assert list(found["complete"]["shapley"].values()) == pytest.approx(
        [0.6965, 4.6934, 1.7851, 1.066, 1.1567, 1.0083, 3.594], abs=1e-4
    )


@pytest.mark.parametrize(
    "text",
    [
        WIDE,
        "My results;;;\n\nScenario;default;a;b\none;10;2,5;6\ntwo;8;X;4\nthree;5;5;7\nMean;7,7;3,8;5,7\n",
        "default,a,b,name,remark\n10,2.5,6,one,\n8,-,4,two,slow\n5,5,7,three,\n",
        ",scenario,default,a,b\n0,one,10,2.5,6\n1,two,8,,4\n2,three,5,5,7\n",
        "configurator,one,two,three\ndefault,10,8,5\na,2.5,NA,5\nb,6,4,7\n",
        "Dataset,Method,PAR10\none,default,10\none,a,2.5\none,b,6\ntwo,default,8\ntwo,B,4\n"
        "three,default,5\nthree,a,5\nthree,b,7\nTotal,,47.5\n",
        "scenario,seed,default,a,b\none,1,10,2,6\none,2,10,3,6\ntwo,1,8,,4\nthree,1,5,5,7\n",
    ],
)
def test_every_layout_gives_the_same_result(compare, text):
    found = compare(text)
    assert found["ranks"] == pytest.approx({"default": 6.5 / 3, "a": 5.5 / 3, "b": 2})
    assert found["shapley"] == pytest.approx({"a": 1 - 2 / 7.5, "b": 1 + 2 / 7.5})


def test_higher_can_be_better_and_the_default_can_have_any_name(compare):
    found = compare("scenario,stock,a,b\none,1,5,3\n", maximize=True, default="Stock")
    assert (found["ranks"], found["shapley"]) == ({"stock": 3, "a": 1, "b": 2}, {"a": 0.75, "b": 0.25})
    assert found["friedman"]["p_value"] is found["critical_difference"] is None


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("scenario,default,a,b\n" + "".join(f"s{n},1,1,1\n" for n in range(9)), "nothing tells them apart"),
        ("scenario,a,b\none,1,2\ntwo,1,2\n", "fewer than 5 scenarios"),
        ("scenario,a,b\n" + "".join(f"s{n},1,2\n" for n in range(5)), "could be chance"),
        ("scenario,a,b\n" + "".join(f"s{n},1,2\n" for n in range(6)), "significantly ahead of b."),
        (
            "scenario,default,a,b\n" + "".join(f"s{n},1,2,\n" for n in range(9)),
            "default has the best mean rank",
        ),
    ],
)
def test_the_verdict_claims_only_what_the_tests_show(compare, tmp_path, text, words):
    assert words in compare(text, out=tmp_path / "out")["verdict"]


def long_file(cells):
    rows = (f"s,{name},{train},{test}" for name, runs in cells.items() for train, test in runs)
    return "\n".join(["scenario,configurator,train,test", *rows])


def test_ties_are_judged_on_the_real_repetitions_and_medians_by_the_protocol(compare):
    runs = np.arange(1.0, 25)
    cells = {"a": runs, "near": runs + 1, "far": runs + 30, "few": runs[:1] + 50}
    found = compare(
        long_file({name: zip(costs, costs, strict=True) for name, costs in cells.items()}), sample=8
    )
    assert found["results"]["s"] == {
        "values": {"a": 2, "near": 3, "far": 32, "few": 51},
        "best": ["a"],
        "tied_with_best": ["near"],
    }


def test_the_protocol_chooses_by_training_cost(compare):
    found = compare(long_file({"a": [(1, 9), (2, 1), (3, 1)], "b": [(1, 5)]}), sample=3)
    assert found["results"]["s"]["values"] == {"a": 9, "b": 5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("scenario,a\none,1\n", "fewer than two"),
        ("default,a,b\n3,1,2\n", "no column names the scenarios"),
        ("scenario,a,b\none,1,2\none,2,3\n", ":3: 'one' has a second row"),
        ("scenario,a,b\none,1,2\ntwo,fast,3\n", ":3: 'fast' is not a number"),
        ("scenario,a,b\none,1,2\n,2,3\n", ":3: this result has no scenario"),
        ("scenario,configurator,x,y\none,a,1,2\n", "unclear which column"),
        ("scenario,a,b\none,X,X\n", "no results"),
    ],
)
def test_bad_input_is_refused(compare, text, message):
    with pytest.raises(InputError, match=message):
        compare(text)


def test_names_stay_text_in_every_format(tmp_path):
    names = ["<script>alert(1)</script>", "=1+1", r"$\input{x}_50%&$"]
    with (tmp_path / "r.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["scenario", *names], ["@one", 1, 2, -3], ["[two]", 3, 1, 2]])
    out = tmp_path / "out"
    assert names[1] in tunery("compare", tmp_path / "r.csv", "--out", out).stdout
    assert "<script" not in (out / "report.html").read_text()
    header, row, _ = csv.reader((out / "tables/results.csv").read_text().splitlines())
    assert (header[2], row) == ("'=1+1", ["'@one", "1.0", "2.0", "-3.0"])
    latex = (out / "tables/results.tex").read_text()
    assert r"\$\textbackslash{}input\{x\}\_50\%\&\$" in latex
    assert r"{[}two{]} & 3 & \underline{1} & 2 \\" in latex
    assert names[2] in ElementTree.parse(out / "figures/critical-difference-all.svg").getroot().itertext()
    assert (out / "figures/shapley-all.pdf").read_bytes().startswith(b"%PDF")
    assert json.loads((out / "findings.json").read_text())["results"]["@one"]["best"] == [names[2]]
