"""What a study keeps beside the journal of its jobs."""

import io
import os
import zipfile
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from tunery_core.errors import InputError
from tunery_proto.base import Document
from tunery_proto.studies import StudyResults, StudySpec, StudyStatus

_FILES: dict[type[Document], str] = {
    StudySpec: "study.json",
    StudyStatus: "status.json",
    StudyResults: "measurements.json",
}


@dataclass(frozen=True)
class StudyFolder:
    path: Path

    @property
    def holds_a_study(self) -> bool:
        return (self.path / _FILES[StudyStatus]).is_file()

    @property
    def archive(self) -> Path:
        """The report's files."""
        return self.path / "report.zip"

    def has(self, kind: type[Document]) -> bool:
        return (self.path / _FILES[kind]).is_file()

    def read[D: Document](self, kind: type[D]) -> D:
        file = self.path / _FILES[kind]
        try:
            return kind.model_validate_json(file.read_bytes())
        except OSError, ValidationError:
            raise InputError(
                "this file of the study is missing or damaged", "Restore it.", file=file
            ) from None

    def write(self, document: Document) -> None:
        replace_file(self.path / _FILES[type(document)], document.model_dump_json().encode())


def replace_file(file: Path, content: bytes) -> None:
    """Whole or not at all, also after a power cut."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".{file.name}.draft")
    with draft.open("wb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
    draft.replace(file)


def member(archive: bytes, name: str) -> bytes:
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        return files.read(name)
