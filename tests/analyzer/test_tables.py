import io
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.commands import shared
from tunery_core.errors import InputError
from tunery_core.tables import read_table, write_table

CLEAN = "name,cost,size\na,1.5,1200\nb,,3\nc,-2.25,4\n"


def read(tmp_path, text, **options):
    (tmp_path / "t.csv").write_bytes(text.encode())
    return read_table(tmp_path / "t.csv", **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "name;cost;size\na;1,5;1.200\nb;X;3\nc;-2,25;4\n",
        'name,cost,size\na,1.5,"1,200"\nb,n/a,3\nc,−2.25,4',
        "sep=;\nName ; COST ; Size;\na ; 1.5 ; 1 200;\n;;;\nb;-;3;\n  \nc;-2.25;4;\n\n",
        "Results, final,\nby:,me,\n\n" + CLEAN + "# the end\n",
        CLEAN.replace(",", "\t"),
        "name,,cost,size\na,,1.5,1200\nb,,,3\nc,,-2.25,4\n",
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, text):
    table = read(tmp_path, text)
    assert table.text("name") == ["a", "b", "c"]
    assert table.numbers("cost") == pytest.approx([1.5, math.nan, -2.25], nan_ok=True)
    assert table.numbers(2).tolist() == [1200, 3, 4]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("name,cost\n", ":1: there are no rows"),
        ("name,size\na,1\n", ":1: there is no column 'cost'"),
        ("title\n\nname,cost\na,1\n\nb,fast\n", ":6: 'fast' is not a number"),
        ("name,cost\na,inf\n", ":2: 'inf' is not a number"),
        ('name,cost\na,"1,234"\n', ":2: '1,234' may have a decimal comma"),
        ("name,cost\na,1\nb,1,5\nc,2\n", ":3: the row has 3 cells"),
        ("name,cost,cost\na,1,2\n", "two columns are named 'cost'"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, required=["cost"]).numbers("cost")


def test_a_file_past_the_limit_is_refused(tmp_path):
    with pytest.raises(InputError, match="larger than 1 MiB"):
        read(tmp_path, CLEAN * 40_000, limit_bytes=2**20)


def test_formulas_are_written_as_text_and_numbers_as_numbers():
    file = io.StringIO()
    write_table(file, ["=a", "b"], [["@SUM(A1)", -1.5], ["-3", math.nan], ["-luby", None]])
    assert file.getvalue() == "'=a,b\n'@SUM(A1),-1.5\n-3,\n'-luby,\n"


@given(st.lists(st.text("a1=+-@'\",; \n#", min_size=1).map(str.strip).filter(bool), min_size=1))
def test_the_reader_undoes_the_writer(tmp_path_factory, names):
    file = io.StringIO()
    write_table(file, ["name", "cost"], [[name, -0.5] for name in names])
    assert read(tmp_path_factory.mktemp("t"), file.getvalue(), required=["name"]).text("name") == names


@pytest.mark.parametrize(
    ("name", "features"),
    [("branin-train.csv", 3), ("modular-kcnf-small.csv", 2), ("cor-lat.txt", 148), ("swv.csv", 138)],
)
def test_public_feature_files(name, features):
    table = read_table(shared(f"corpus/features/{name}"))
    assert table.header_line == 1
    assert len([table.numbers(position) for position in range(1, len(table.columns))]) == features
