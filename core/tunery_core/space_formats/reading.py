"""Telling a space file's format by its content: real files carry any extension."""

import json
import re
from collections import Counter
from itertools import islice
from pathlib import Path

from tunery_core.errors import InputError
from tunery_core.space_formats import irace, pcs
from tunery_core.space_formats.configspace import parse_configspace
from tunery_core.space_formats.inline import inline_space
from tunery_core.space_formats.lines import content_lines, excerpt, read_space_text
from tunery_core.yaml_files import parse_yaml
from tunery_proto.space import SpaceSpec

_JSON = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_SURROGATE_PAIR = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")  # YAML has none
_YAML = re.compile(r"""- |---|(?:"[^"]*+"|'[^']*+'|[^\s"']+?):(?:\s|$)""")


def read_space(path: Path, *, forbidden_file: Path | None = None, digits: int | None = None) -> SpaceSpec:
    """The space in a file. `forbidden_file` and `digits` come from an irace scenario."""
    return parse_space(read_space_text(path), path, forbidden_file=forbidden_file, digits=digits)


def parse_space(
    text: str, file: Path | None = None, *, forbidden_file: Path | None = None, digits: int | None = None
) -> SpaceSpec:
    syntax = _syntax(text, file)
    if syntax == "irace":
        return irace.parse_irace(text, file, forbidden_file, digits)
    if forbidden_file:
        raise InputError(
            "a separate file of forbidden clauses needs an irace parameter file",
            "Move the clauses into the space's own file.",
            file=forbidden_file,
        )
    if syntax == "pcs":
        return pcs.parse_pcs(text, file)
    return _parse_document(_plain_json(text, file) if syntax == "json" else text, file)


def _syntax(text: str, file: Path | None) -> str:
    """What most lines look like, so that a faulty line is reported by the reader that it was meant for."""
    if _JSON.match(text):
        return "json"
    lines = list(islice(content_lines(text), 2_000))
    votes = Counter(filter(None, (_syntax_of(line) for _, line in lines)))
    if votes:
        return votes.most_common(1)[0][0]
    remedy = "Give a PCS, irace, ConfigSpace or YAML space. A PCS line reads: x real [0, 1] [0.5]"
    if not lines:
        raise InputError("the file declares no parameters", remedy, file=file)
    number, line = lines[0]
    raise InputError(f"this declares no parameter: {excerpt(line)}", remedy, file=file, line=number)


def _syntax_of(line: str) -> str | None:
    if pcs.HEADING.fullmatch(line):
        return None
    if _YAML.match(line):
        return "yaml"
    if irace.START.match(line):
        return "irace"
    return "pcs" if pcs.DECLARATION.match(line) else None


def _plain_json(text: str, file: Path | None) -> str:
    """JSON is read as YAML, which knows its lines. A syntax error is clearer in JSON's own terms."""
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        raise InputError(
            f"this is not valid JSON: {error.msg}",
            "Check its commas and brackets.",
            file=file,
            line=error.lineno,
        ) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply", "Check that it is a space.", file=file) from None
    return _SURROGATE_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text).replace("\t", " ")


def _parse_document(text: str, file: Path | None) -> SpaceSpec:
    source = parse_yaml(text, file)
    keys = source.data if isinstance(source.data, dict) else {}
    if "hyperparameters" in keys:
        return parse_configspace(source)
    if isinstance(keys.get("space"), str):
        raise source.error(("space",), "this is a scenario, not a space", f"Give its space: {keys['space']}")
    return inline_space(
        source, ("space",) if "space" in keys and ("target" in keys or len(keys) == 1) else ()
    )
