"""Writing files for the user, without ever replacing one of theirs."""

from collections.abc import Mapping
from pathlib import Path

from tunery_core.errors import InputError


def write_new_files(texts: Mapping[Path, str | bytes]) -> None:
    for path in texts:
        if path.exists():
            raise InputError(
                "this file already exists", "Move it, or choose another place by --out.", file=path
            )
    for path, text in texts.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                file.write(text.encode() if isinstance(text, str) else text)
        except OSError as error:
            raise InputError(f"cannot write the file: {error.strerror}", "Check --out.", file=path) from None
