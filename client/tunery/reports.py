"""Reports on this machine: of a job's folder, a study's folder, or anyone's results."""

import json
import sys
from pathlib import Path
from typing import Any

from tunery.new_files import write_files
from tunery_core.errors import InputError
from tunery_core.wording import printable
from tunery_proto.analysis import REPORT_FILE
lazy from tunery.folder import JobFolder
lazy from tunery_analyzer.analyses import analyse
lazy from tunery_analyzer.comparison import compare
lazy from tunery_analyzer.formats import report_files
lazy from tunery_analyzer.results_file import read_results
lazy from tunery_proto.studies import StudyResults
lazy from tunery_scheduler.studies.folder import StudyFolder


def write_job_report(folder: Path, page: Path | None = None) -> Path:
    page = page or folder / REPORT_FILE
    write_files({page: analyse(JobFolder(folder).record())[REPORT_FILE]})
    return page


def write_report(folder: Path, page: Path | None = None) -> Path:
    """Of a job or a study. Without `page`, a study's tables and figures are written again too."""
    study = StudyFolder(folder)
    if not study.holds_a_study:
        return write_job_report(folder, page)
    if not study.has(StudyResults):
        raise InputError("this study has not ended", "Run `tunery study` again to finish it.", file=folder)
    files = analyse(study.read(StudyResults))
    write_files({page: files[REPORT_FILE]} if page else {folder / name: files[name] for name in files})
    return page or folder / REPORT_FILE


def compare_file(file: Path, out: Path | None = None, **options: Any) -> dict[str, Any]:
    """The findings; with `out`, also the page, the tables and the figures. Options: see `read_results`."""
    report = compare(file.stem, read_results(file, **options))
    if out:
        files = {out / name: content for name, content in report_files(report).items()}
        if file.resolve() in map(Path.resolve, files):
            raise InputError("the output would replace this file", "Choose another --out.", file=file)
        write_files(files)
    return report.findings


def print_findings(findings: dict[str, Any], folder: Path | None, as_json: bool) -> None:
    if as_json:
        print(json.dumps(findings, allow_nan=False))
    else:
        print("\n".join(printable(line) for line in _findings_lines(findings)))
    if folder:
        print(f"\nReport: {folder / REPORT_FILE}", file=sys.stderr if as_json else sys.stdout)


def _findings_lines(findings: dict[str, Any]) -> list[str]:
    lines = [findings["verdict"], *(f"note: {note}" for note in findings["notes"])]
    if ranks := findings.get("ranks"):
        width = max(map(len, ranks))
        lines += ["", f"{'':{width}}  mean rank   Shapley  marginal"]
        for name in sorted(ranks, key=ranks.get):
            shares = (findings[kind].get(name) for kind in ("shapley", "marginal"))
            shown = "".join(f"{share:10.3f}" for share in shares if share is not None)
            lines.append(f"{name:{width}}  {ranks[name]:9.2f}{shown}")
    if findings.get("critical_difference"):
        friedman = findings["friedman"]
        test = f"Friedman {friedman['statistic']:.2f}, p = {friedman['p_value']:.2g}"
        lines += ["", f"{test}; critical difference {findings['critical_difference']:.2f}"]
    return lines
