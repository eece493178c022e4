"""The part of the runner's environment that a solver may see."""

import os
import re
from functools import cache

_ALLOWED = re.compile(
    r"PATH|HOME|USER|LOGNAME|LANG|LC_\w+|TZ|LD_LIBRARY_PATH"
    # Where interpreters find their libraries.
    r"|PYTHONPATH|PYTHONHOME|VIRTUAL_ENV|CONDA_PREFIX|PYENV_ROOT|PYENV_VERSION|JAVA_HOME|CLASSPATH"
    r"|R_HOME|R_LIBS(_USER|_SITE)?|PERL5LIB|RUBYLIB|GEM_HOME|GEM_PATH|JULIA_DEPOT_PATH|JULIA_PROJECT"
    # Where commercial solvers find their licences, and which GPUs a batch system has granted.
    r"|\w+_LICENSE_FILE|GUROBI_HOME|XPRESSDIR|XPAUTH_PATH|COPT_LICENSE_DIR|CUDA_VISIBLE_DEVICES"
)
_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def allowed_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if _ALLOWED.fullmatch(name)}


@cache
def thread_counts(cores: int) -> dict[str, str]:
    """Numerical libraries otherwise start a spinning thread for each core of the machine, on the clock."""
    return dict.fromkeys(_THREAD_COUNTS, str(cores))
