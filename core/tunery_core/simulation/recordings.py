"""Reading the run table that a model is fitted to."""

import gzip
import zlib
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from tunery_core.errors import InputError
from tunery_core.run_table import RunTable, read_run_table
from tunery_core.space import Space
from tunery_core.text_files import MIB
from tunery_proto.files import File
from tunery_proto.runs import Objective, RunStatus
from tunery_proto.surrogate import STATUS_CODES

LIMIT_BYTES = 512 * MIB


def read_local(file: File) -> bytes:
    path = Path(file.path or file.name)
    try:
        with path.open("rb") as stream:
            return stream.read(LIMIT_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read the file: {error.strerror}", "Check the path.", file=path) from None


def read_recorded_runs(
    content: bytes, name: str, space: Space, objective: Objective | None, maximize: bool
) -> RunTable:
    if name.lower().endswith(".gz"):
        try:
            content = gzip.GzipFile(fileobj=BytesIO(content)).read(LIMIT_BYTES + 1)
        except OSError, EOFError, zlib.error:
            raise InputError("the file is not complete gzip data", "Compress it again.", file=name) from None
    with TemporaryDirectory(prefix="tunery-") as folder:
        path = Path(folder, "runs.csv")
        path.write_bytes(content)
        try:
            table = read_run_table(path, space, objective, maximize)
        except InputError as error:
            error.file = name
            raise
    runs = table.runs
    solved = runs.statuses == STATUS_CODES[RunStatus.SOLVED]
    if not (solved if runs.objective == "runtime" else (runs.costs < float("inf")) & ~runs.capped).any():
        remedy = "A model needs runs that finished: record some, with a longer cutoff if need be."
        raise InputError("no run in the table has a result", remedy, file=name)
    return table
