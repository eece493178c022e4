import pytest

from tests.support.runner import instance_of
from tunery_proto.files import Instance
from tunery_proto.target import WrapperTarget

LINE = "Result of this algorithm run: "


def wrapper(protocol, script, **fields):
    return WrapperTarget(protocol=protocol, command=("sh", "-c", script, "wrapper"), **fields)


def saying(protocol, text):
    return wrapper(protocol, 'printf "%s\\n" "$TEXT"', env={"TEXT": text})


@pytest.mark.parametrize(
    ("protocol", "fields", "expected"),
    [
        ("classic", {}, "no file|-k 3|2.5|2147483647|7|-a|1e-07|-b|x y"),
        ("aclib2", {}, "--instance|no file|--cutoff|2.5|--seed|7|--config|-a|1e-07|-b|x y"),
        (
            "aclib2",
            {"switches": {"a": "alpha", "b": "-b"}},
            "--instance|no file|--cutoff|2.5|--seed|7|--config|-alpha|0.0000001|--b|x|y",
        ),
        ("irace", {"switches": {"a": "--a=", "b": "-b "}}, "4|5|7|no file|-k|3|--a=0.0000001|-b|x|y"),
        (
            "irace",
            {
                "switches": {"a": "-a ", "b": ""},
                "passes_bound": True,
                "arguments": "-t {bound} {targetRunnerArgs}",
            },
            "-t|2.5|-a|0.0000001|x|y",
        ),
    ],
)
def test_the_form_of_the_call(bench, tmp_path, protocol, fields, expected):
    bench.run(
        wrapper(protocol, 'IFS="|"; printf %s "$*" > call', directory=str(tmp_path), **fields),
        instance=Instance(name="no file", arguments="-k 3"),
        parameters={"a": 1e-7, "b": "x y"},
        cap=2.5,
        configuration_id=4,
        instance_id=5,
    )
    assert (tmp_path / "call").read_text() == expected


def test_a_local_instance_keeps_its_own_path(bench, tmp_path):
    (path := tmp_path / "a.cnf.gz").touch()
    assert (
        bench.run(wrapper("classic", 'echo "$1" $2'), instance=instance_of(path)).failure.output
        == f"{path} 0"
    )


@pytest.mark.parametrize(
    ("protocol", "text", "expected"),
    [
        ("classic", LINE + "SAT, 1.5, 0, 0, 7", ("solved", 1.5, "SAT")),
        (
            "classic",
            "x\n  Final Result for ParamILS: unsatisfiable,1,-1,0,7, a: b, c\ny",
            ("solved", 1, "UNSAT"),
        ),
        ("classic", "Result for SMAC: SUCCESS, 0, None, 0, 7", ("solved", 0, None)),
        ("classic", "Result of Algorithm Run: TIMEOUT, 2.4, 0, 0, 7", ("capped", 2.5, None)),
        ("classic", LINE + "SAT, 2.9, 0, 0, 7", ("capped", 2.9, None)),
        ("classic", LINE + "TIMEOUT, 200, 0, 0, 7", ("timeout", 21, None)),
        ("classic", LINE + "MEMOUT, 1, 0, 0, 7", ("memout", 1, None)),
        ("classic", LINE + "CRASHED, 1, 0, 0, 7", ("crashed", 1, None)),
        (
            "aclib2",
            LINE + '{"status": "SUCCESS", "runtime": 2}\n' + LINE + "SAT, 1, None, 0, 7",
            ("solved", 2, None),
        ),
        ("irace", "1.5", ("solved", 1.5, None)),
        ("irace", " 1.5 1.25\n", ("solved", 1.25, None)),
        ("irace", "2.5 2.5", ("capped", 2.5, None)),
    ],
)
def test_the_reported_time_counts(bench, protocol, text, expected):
    result = bench.run(saying(protocol, text), cap=2.5)
    assert (result.status, result.seconds, result.answer) == expected


@pytest.mark.parametrize(
    ("protocol", "text", "quality"),
    [
        ("classic", LINE + "SUCCESS, 1, 0, -3.5, 7", -3.5),
        ("classic", LINE + "TIMEOUT, 20, 0, 8, 7", 8),
        ("classic", LINE + "TIMEOUT, 20, 0, 4294967295, 7", None),
        ("aclib2", LINE + '{"status": "SUCCESS", "cost": 0}', 0),
        ("irace", "1e6", 1e6),
    ],
)
def test_the_reported_cost_is_the_quality(bench, protocol, text, quality):
    result = bench.run(saying(protocol, text), objective="quality")
    assert (result.quality, result.failure) == (quality, None)


@pytest.mark.parametrize(
    ("protocol", "text", "reason"),
    [
        ("classic", "SAT, 1, 0, 0, 7", "printed no line"),
        ("classic", LINE + "SAT, 1", "is not 'status, runtime"),
        ("classic", LINE + "FINE, 1, 0, 0, 7", "unknown status 'FINE'"),
        ("classic", LINE + "SAT, NaN, 0, 0, 7", "not a finite number"),
        ("classic", LINE + "SAT, -1, 0, 0, 7", "negative time"),
        ("aclib2", LINE + "{'status': 'SAT'}", "not valid JSON"),
        ("aclib2", LINE + '{"status": "SAT"}', "no running time"),
        ("irace", "error 3", "only 'cost' or 'cost time'"),
        ("irace", "Inf", "finite"),
        ("irace", "", "only 'cost'"),
    ],
)
def test_an_unusable_report_is_a_crash(bench, protocol, text, reason):
    result = bench.run(saying(protocol, text))
    assert (result.status, result.failure.fatal) == ("crashed", False)
    assert reason in result.failure.reason


def test_abort_ends_the_job(bench):
    failure = bench.run(saying("classic", LINE + "ABORT, 0, 0, 0, 7, no licence")).failure
    assert (failure.fatal, failure.reason) == (True, "the wrapper reported ABORT no licence")


def test_an_exit_status_matters_to_irace_alone(bench):
    assert bench.run(wrapper("classic", f"echo {LINE} SAT, 1, 0, 0, 7; exit 10")).status == "solved"
    assert bench.run(wrapper("irace", "echo 1; exit 1")).status == "crashed"


def test_a_wrapper_that_hangs_is_stopped(bench):
    result = bench.run(wrapper("classic", "sleep 1000"), cutoff=0.5)
    assert (result.status, result.seconds) == ("timeout", 0.5)
    assert "stopped" in result.failure.reason
