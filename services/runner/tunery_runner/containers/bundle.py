"""The keeper with this Python, its loader and its libraries, so that it starts in an image that has none."""

import io
import json
import re
import subprocess
import sys
import sysconfig
import tarfile
from functools import cache
from pathlib import Path

from tunery_runner.executor import KEEPER_PROGRAM, PACKAGE_ROOT

HOME = "/.tunery"
_FLAGS = ("-I", "-S", "-B", "-X", "utf8")
_PROBE = (
    "import sys; sys.path.append(sys.argv[1]); import tunery_runner.keeper.main, json;"
    "print(json.dumps([getattr(module, '__file__', None) for module in sys.modules.values()]))"
)


def command(folder: str) -> list[str]:
    loader = [f"{HOME}/ld.so", "--library-path", f"{HOME}/so"]
    return [*loader, f"{HOME}/bin/python", *_FLAGS, "-c", KEEPER_PROGRAM, f"{HOME}/packages", folder]


@cache
def archive() -> bytes:
    """A tar file, to be unpacked in HOME."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for name, source in _contents().items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = source.stat().st_size, 0o555
            with source.open("rb") as file:
                tar.addfile(member, file)
    return buffer.getvalue()


def _contents() -> dict[str, Path]:
    standard = sysconfig.get_path("stdlib")
    library = f"{sys.platlibdir}/{Path(standard).name}"
    probe = subprocess.run(
        [sys.executable, *_FLAGS, "-c", _PROBE, PACKAGE_ROOT], capture_output=True, check=True
    )
    contents = {"bin/python": Path(sys.executable), f"{library}/lib-dynload/.keep": Path(__file__)}
    for module in map(Path, filter(None, json.loads(probe.stdout))):
        if module.is_relative_to(f"{PACKAGE_ROOT}/tunery_runner"):
            contents[f"packages/{module.relative_to(PACKAGE_ROOT)}"] = module
        elif module.suffix == ".so":
            contents[f"{library}/lib-dynload/{module.name}"] = module
        else:
            contents[f"{library}/{module.relative_to(standard)}"] = module
    loader = re.findall(r"/\S*/ld-\S*\.so\S*", Path("/proc/self/maps").read_text())[0]
    for binary in [Path(sys.executable), *(path for path in contents.values() if path.suffix == ".so")]:
        listing = subprocess.run([loader, "--list", binary.resolve()], capture_output=True, text=True).stdout
        for name, path in re.findall(r"^\s*([^/\s]+) => (/.+) \(", listing, re.MULTILINE):
            contents[f"so/{name}"] = Path(path)
    return contents | {"ld.so": Path(loader)}
