from dataclasses import replace

import numpy as np
import pytest

from tests.support.recorded import CAPPED, CRASHED, SOLVED, SPACE, TIMEOUT, recorded, write_runs
from tunery_core.errors import InputError
from tunery_core.run_table import read_candidates, read_run_table

TABLE = """configuration,instance,seed,status,cost,cpu_seconds,x,mode,depth,noise,parameter:seed
a,one,1,solved,1.5,1.5,0.25,fast,3,0.5,1
a,two,1,timeout,100,10,0.25,fast,3,0.5,1
b,one,1,capped,2,2,0.5,plain,,0.5,0
b,two,1,crashed,,0.1,0.5,plain,,0.5,0
"""


@pytest.fixture
def read(tmp_path):
    def read_text(text, reader=read_run_table, **options):
        (tmp_path / "runs.csv").write_text(text)
        return reader(tmp_path / "runs.csv", SPACE, **options)

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.replace(",", ";").replace(".", ","),
        "Runs of May\n\n" + TABLE.upper().replace("ONE", "one").replace("TWO", "two") + ",,,\n",
        TABLE.replace("plain,,", "plain,NA,").replace("fast,3,0.5,1", "fast,3.0,0.5,1.0"),
        TABLE.replace("plain,,", "plain,7,"),
    ],
    ids=["clean", "semicolons", "title and capitals", "from R or pandas", "inactive with a value"],
)
def test_a_table_reads_the_same_however_it_is_saved(read, text):
    table = read(text)
    assert table.instance_names == ["one", "two"] and table.runs.objective == "runtime"
    np.testing.assert_equal(table.runs.vectors, [[0.25, 1, 3, 0.5, 1], [0.5, 0, np.nan, 0.5, 0]])
    assert table.runs.statuses.tolist() == [SOLVED, TIMEOUT, CAPPED, CRASHED]
    assert table.runs.costs.tolist() == [1.5, 100, 2, np.inf]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.5,plain", "0.5,plane", r"4: 'plane' is not a value of 'mode'\nDid you mean 'plain'"),
        ("0.25", "1.25", "2: 1.25 is outside the range of 'x'"),
        ("fast,3", "fast,3.5", "2: 'depth' takes a whole number"),
        ("fast,3", "fast,", "2: 'depth' is active but has no value"),
        ("10,0.25", "10,0.75", "3: 'x' differs from an earlier row"),
        ("timeout", "timeot", "3: 'timeot' is not a status"),
        ("solved,1.5", "solved,", "2: a solved run has no cost"),
        ("b,two", "b,", "5: the instance is missing"),
        ("noise", "nose", "1: there is no column 'noise'"),
        ("cost", "price", "there is no column 'cost'"),
    ],
)
def test_a_fault_is_named_with_its_line(read, old, new, message):
    with pytest.raises(InputError, match=message):
        read(TABLE.replace(old, new))


@pytest.mark.parametrize("objective", ["runtime", "quality"])
def test_written_runs_come_back_with_their_objective(tmp_path, objective):
    runs = replace(recorded(10), objective=objective)
    back = read_run_table(write_runs(tmp_path / "runs.csv", runs), SPACE).runs
    np.testing.assert_equal(vars(back), vars(runs))


def test_maximised_qualities_are_turned(read):
    runs = read(TABLE, maximize=True).runs
    assert runs.objective == "quality" and runs.costs.tolist() == [-1.5, -100, -2, np.inf]


def test_candidates_need_only_their_changes(read):
    names, vectors = read("x,mode\n0.1,fast\n,odd\n", read_candidates)
    assert names == ["1", "2"]
    assert [SPACE.values(vector) for vector in vectors] == [
        {"x": 0.1, "mode": "fast", "depth": 10, "noise": 0.5, "seed": "0"},
        {"x": 0.9, "mode": "odd", "noise": 0.5, "seed": "0"},
    ]
    assert read("seed\n1\n", read_candidates)[1][0, 4] == 1
    with pytest.raises(InputError, match="no parameter 'mod'"):
        read("x,mod\n0.1,fast\n", read_candidates)
