"""What the scheduler and the analyzer say to each other."""

from typing import Literal

from pydantic import Field

from tunery_proto.base import Document, Message
from tunery_proto.files import BlobAccess, Sha256
from tunery_proto.jobs import JobRecord
from tunery_proto.studies import StudyResults

REPORT_FILE = "report.html"
FINDINGS_FILE = "findings.json"
INLINE_SUBJECT_BYTES = 2**20
"""A subject whose JSON is larger travels as a blob."""
PART_BYTES = 4 * 2**20


class Subject(Document):
    """What is to be analysed."""

    record: JobRecord | StudyResults


class SubjectBlob(Document):
    """Where to fetch a Subject's JSON."""

    sha256: Sha256
    access: BlobAccess


class AnalysisRequest(Message):
    """Write the report of a job or a study."""

    type: Literal["analysis.request"] = "analysis.request"
    analysis: str
    subject: Subject | SubjectBlob


class AnalysisReply(Message):
    """One part of a ZIP archive of the report's files, or an error. The same request gives the same bytes."""

    type: Literal["analysis.reply"] = "analysis.reply"
    analysis: str
    part: int = Field(default=0, ge=0)
    parts: int = Field(default=1, ge=1)
    data: str = Field(default="", repr=False)
    """Base64 of at most PART_BYTES."""
    error: str | None = None
