import base64

import cloudpickle
import pytest

from tests.support.runner import instance_of
from tunery_proto.files import File
from tunery_proto.target import FunctionTarget

SOURCE = """
import os, sys, time
print("chatter")
while time.process_time() < 0.4: pass
calls = []

def count(config, instance, seed):
    import slow_to_import
    calls.append(seed)
    print("no newline", end="")
    return len(calls) + config["x"] + seed

def length(config, instance, seed):
    return len(open(instance).read())

def misbehave(config, instance, seed):
    exec(config["code"])
"""


@pytest.fixture
def source(tmp_path):
    (tmp_path / "slow_to_import.py").write_text("import time\nwhile time.process_time() < 0.7: pass")
    (tmp_path / "my_target.py").write_text(SOURCE)
    return tmp_path / "my_target.py"


def test_imports_are_not_counted_and_runs_share_nothing(bench, source):
    target = FunctionTarget(function=f"{source}:count")
    for _ in range(2):
        result = bench.run(target, objective="quality", parameters={"x": 0.5}, cutoff=0.2)
        assert (result.status, result.quality) == ("solved", 8.5)


def test_a_module_on_the_path_and_a_shipped_file(bench, source, monkeypatch):
    shipped = FunctionTarget(function="f.py:length", files=[File(name="f.py", path=str(source))])
    monkeypatch.syspath_prepend(source.parent)
    for target in (shipped, FunctionTarget(function="my_target:length")):
        assert bench.run(target, objective="quality", instance=instance_of(source)).quality == len(SOURCE)


def test_a_closure_draws_numbers_by_its_seed(bench):
    offset = 100
    namespace = {"offset": offset}
    exec(
        "def f(config, instance, seed):\n import numpy.random\n return offset + numpy.random.rand()",
        namespace,
    )
    target = FunctionTarget(pickled=base64.b64encode(cloudpickle.dumps(namespace["f"])).decode())
    first, again, other = (bench.run(target, objective="quality", seed=seed).quality for seed in (1, 1, 2))
    assert offset < first == again != other


def test_it_is_limited_and_judged_like_any_run(bench, source):
    target = FunctionTarget(function=f"{source}:misbehave")
    for code, status, reason in [
        ("while True: pass", "timeout", None),
        ("x = b'x' * 2**28; time.sleep(9)", "memout", "over the limit"),
        ("1 / 0", "crashed", "raised ZeroDivisionError"),
        ("os._exit(0)", "crashed", "did not return"),
        ("os.abort()", "crashed", "signal 6"),
        ("pass", "crashed", "'None' is not a finite number"),
    ]:
        cutoff = 0.1 if status == "timeout" else 20
        result = bench.run(
            target, objective="quality", parameters={"code": code}, cutoff=cutoff, memory_bytes=2**27
        )
        assert result.status == status
        assert reason is None or reason in result.failure.reason
    assert bench.run(target, parameters={"code": "pass"}).status == "solved"


@pytest.mark.parametrize("function", ["/no/such.py:f", "no_such_module:f", "os:no_such_name", "os:sep"])
def test_a_function_that_cannot_be_loaded_ends_the_job(bench, function):
    failure = bench.run(FunctionTarget(function=function)).failure
    assert failure.fatal
    assert "cannot load the function" in failure.reason
