"""portable_python.py PACKAGES HOME: copies this Python and the packages so that HOME runs in any Linux image.

HOME brings its own loader and C libraries, so the image may have an older glibc, musl, or none.
"""

import re
import shutil
import site
import sys
import sysconfig
from pathlib import Path
from subprocess import check_call, check_output

UNUSED = "__pycache__ site-packages sitecustomize.py config-3* ensurepip idlelib test *tkinter*"
# The image may have no certificates, or keep them where this OpenSSL does not look.
TRUST = "import certifi, os\nos.environ.setdefault('SSL_CERT_FILE', certifi.where())\n"


def copy_python(packages: Path, home: Path) -> Path:
    standard = Path(sysconfig.get_path("stdlib"))
    shutil.copytree(standard, home / "lib" / standard.name, ignore=shutil.ignore_patterns(*UNUSED.split()))
    # Debian's Python has other names for this folder than the rest.
    installed = site.getsitepackages([str(home)])[0]
    shutil.copytree(packages, installed)
    Path(installed, "sitecustomize.py").write_text(TRUST)
    (home / "bin").mkdir()
    return Path(shutil.copy(sys.executable, home / "bin/python"))


def copy_libraries(binaries: list[Path], folder: Path) -> Path:
    """Returns the loader's copy. Of two libraries with one name, the first binary's is taken."""
    listing = check_output(["ldd", *binaries], text=True)
    folder.mkdir()
    for path in re.findall(r"(/\S+) \(0x", listing):
        if not (folder / Path(path).name).exists():
            shutil.copy(path, folder)
    # A search path of its own would lead a library to the image's libraries.
    check_call(["patchelf", "--remove-rpath", *folder.glob("lib*")])
    (loader,) = folder.glob("ld-*")
    return loader


def main(packages: Path, home: Path) -> None:
    python = copy_python(packages, home)
    modules = list(home.rglob("*.so"))
    # The originals, since they may look for their libraries relative to themselves.
    compiled = Path(sysconfig.get_path("stdlib"), "lib-dynload")
    originals = [compiled / each.name if each.parent.name == compiled.name else each for each in modules]
    originals.sort(key=lambda each: each.parent != compiled)
    loader = copy_libraries([Path(sys.executable).resolve(), *originals], home / "so")
    # RPATH, unlike RUNPATH, wins over the image's LD_LIBRARY_PATH and also holds for libraries' libraries.
    check_call(["patchelf", "--force-rpath", "--set-rpath", loader.parent, python, *modules])
    check_call(["patchelf", "--set-interpreter", loader, python])
    # Unchecked, because a copy of the folder has other time stamps.
    check_call([python, "-m", "compileall", "-qf", "--invalidation-mode=unchecked-hash", home])
    check_call([python, "-I", "-m", "tunery_runner", "--help"])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
