"""A job's or a study's report, as files."""

from tunery_analyzer.formats import html_page, report_files
from tunery_analyzer.jobs.report import job_report
from tunery_proto.analysis import REPORT_FILE
from tunery_proto.jobs import JobRecord
from tunery_proto.studies import StudyResults
lazy from tunery_analyzer.studies.report import study_report  # a job's report does not wait for scipy


def analyse(record: JobRecord | StudyResults) -> dict[str, bytes]:
    if isinstance(record, JobRecord):
        return {REPORT_FILE: html_page(job_report(record)).encode()}
    return report_files(study_report(record))
