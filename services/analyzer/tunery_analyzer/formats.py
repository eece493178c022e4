"""A report as files: one HTML page, JSON, and each table and figure on its own."""

import io
import json
import re
from collections.abc import Callable
from functools import cache
from itertools import groupby

from jinja2 import Template
from markupsafe import Markup

from tunery_analyzer.document import Cell, Figure, Report, Table
from tunery_analyzer.plots.canvas import render
from tunery_core.pages import templates
from tunery_core.tables import write_table
from tunery_proto.analysis import FINDINGS_FILE, REPORT_FILE

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "\n": " ", "\r": " ", "–": "--", "×": r"$\times$"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


def html_page(
    report: Report, svg: Callable[[Figure], bytes] = lambda figure: render(figure, "svg")[0]
) -> str:
    return _template().render(
        report=report,
        stretches=lambda blocks: groupby(blocks, lambda block: type(block).__name__),
        inline=lambda figure: _inline(svg(figure)),
    )


def report_files(report: Report) -> dict[str, bytes]:
    """Every file, by its relative path."""
    files = {FINDINGS_FILE: json.dumps(report.findings, indent=1, allow_nan=False).encode()}
    for block in (block for section in report.sections for block in section.blocks):
        if isinstance(block, Table):
            files[f"tables/{block.name}.csv"] = csv_table(block).encode()
            files[f"tables/{block.name}.tex"] = latex_table(block).encode()
        elif isinstance(block, Figure):
            files[f"figures/{block.name}.svg"], files[f"figures/{block.name}.pdf"] = render(
                block, "svg", "pdf"
            )
    files[REPORT_FILE] = html_page(report, lambda figure: files[f"figures/{figure.name}.svg"]).encode()
    return files


def csv_table(table: Table) -> str:
    file = io.StringIO()
    write_table(file, table.header, ([cell.value for cell in row] for row in table.rows))
    return file.getvalue()


def latex_table(table: Table) -> str:
    """A `table` that needs no package."""
    alignment = "".join("l" if cell.is_text else "r" for cell in table.rows[0])
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{table.caption.translate(_LATEX)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        " & ".join(name.translate(_LATEX) for name in table.header) + r" \\ \hline",
        *(" & ".join(map(_latex_cell, row)) + r" \\" for row in table.rows),
        r"\hline",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _latex_cell(cell: Cell) -> str:
    text = cell.text.translate(_LATEX)
    text = rf"\textbf{{{text}}}" if cell.tied else text
    return rf"\underline{{{text}}}" if cell.best else text


def _inline(svg: bytes) -> Markup:
    """An SVG file as an element: without its prologue, its namespaces and the ids that nothing refers to."""
    text = svg.decode()
    element = re.sub(r' xmlns(:\w+)?="[^"]*"', "", text[text.index("<svg") :], count=2)
    return Markup(re.sub(r'<g id="[^"]*"', "<g", element))


@cache
def _template() -> Template:
    return templates("tunery_analyzer").get_template("report.html")
