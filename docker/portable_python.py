"""portable_python.py PACKAGES HOME: copies this Python and the packages so that HOME runs in any Linux image.

HOME brings its own loader and C libraries, so the image may have an older glibc, musl, or none.
"""

import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

UNUSED = shutil.ignore_patterns(
    "__pycache__",
    "site-packages",
    "sitecustomize.py",
    "config-3*",
    "ensurepip",
    "idlelib",
    "test",
    "*tkinter*",
)
# The image may have no certificates, or keep them where this OpenSSL does not look.
TRUST = "import certifi, os; os.environ.setdefault('SSL_CERT_FILE', certifi.where())\n"


def copy_python(packages: Path, home: Path) -> Path:
    standard = Path(sysconfig.get_path("stdlib"))
    library = home / "lib" / standard.name
    shutil.copytree(standard, library, ignore=UNUSED)
    shutil.copytree(packages, library / "site-packages")
    (library / "site-packages/trust.pth").write_text(TRUST)
    # As a virtual environment, Debian's Python too looks in site-packages.
    (home / "pyvenv.cfg").write_text(f"home = {home}/bin\ninclude-system-site-packages = false\n")
    (home / "bin").mkdir()
    return Path(shutil.copy(sys.executable, home / "bin/python"))


def copy_libraries(binaries: list[Path], folder: Path) -> Path:
    """Returns the loader's copy."""
    listing = subprocess.check_output(["ldd", *binaries], text=True)
    folder.mkdir()
    for path in set(re.findall(r"(/\S+) \(0x", listing)):
        shutil.copy(path, folder)
    (loader,) = folder.glob("ld-*")
    return loader


def main(packages: Path, home: Path) -> None:
    python = copy_python(packages, home)
    modules = list(home.rglob("*.so"))
    loader = copy_libraries([Path(sys.executable).resolve(), *modules], home / "so")
    # RPATH, unlike RUNPATH, wins over the image's LD_LIBRARY_PATH and also holds for libraries' libraries.
    subprocess.check_call(["patchelf", "--force-rpath", "--set-rpath", loader.parent, python, *modules])
    subprocess.check_call(["patchelf", "--set-interpreter", loader, python])
    # Unchecked, because a copy of the folder has other time stamps.
    subprocess.check_call(
        [python, "-m", "compileall", "-q", "--invalidation-mode=unchecked-hash", "-f", home]
    )
    subprocess.check_call([python, "-I", "-m", "tunery_runner", "--help"])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
