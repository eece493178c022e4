"""The R assignments of an irace scenario. They are parsed, never run."""

import math
import operator
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput
from lark.exceptions import VisitError
from lark.visitors import Transformer_NonRecursive

from tunery_core.errors import InputError
from tunery_core.scenario.translation import Setting, number

_GRAMMAR = r"""
start: (NAME ("=" | "<-") sum ";"?)*
?sum: product | sum ADD product -> arithmetic
?product: signed | product MULTIPLY signed -> arithmetic
?signed: power | ADD signed -> sign
?power: atom | atom POWER signed -> arithmetic
?atom: NUMBER -> number | STRING -> string | NAME -> name | "(" sum ")"
     | NUMBER ":" NUMBER -> range
     | NAME "(" (sum ("," sum)*)? ")" -> call
ADD: "+" | "-"
MULTIPLY: "*" | "/"
POWER: "^"
NAME: /[A-Za-z.][\w.]*/
NUMBER.2: /(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?L?/
STRING: /"([^"\\\n]|\\.)*"|'([^'\\\n]|\\.)*'/
%ignore /\s+|#[^\n]*/
"""
_CONSTANTS = {"TRUE": 1, "T": 1, "FALSE": 0, "F": 0, "NULL": None, "NA": None, "Inf": float("inf")}
_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
}
_JOINERS = {"file.path": "/", "paste0": "", "paste": " "}
_MAX_LENGTH = 100_000
_REMEDY = "R code is not run here. Write key = value, with quotes around text."


def read_assignments(text: str, path: Path) -> list[Setting]:
    try:
        parts = _parser().parse(text).children
    except UnexpectedInput as error:
        raise InputError("this is not a plain assignment", _REMEDY, file=path, line=error.line) from None
    values = _Values()
    settings = []
    for key, tree in zip(parts[::2], parts[1::2], strict=True):
        assert isinstance(key, Token) and isinstance(tree, Tree)
        try:
            values.known[key] = values.transform(tree)
        except VisitError as error:
            raise InputError(f"{key}: {error.orig_exc}", _REMEDY, file=path, line=key.line) from None
        settings.append(Setting(str(key), values.known[key], key.line or 1))
    return settings


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


class _Values(Transformer_NonRecursive[Token, Any]):
    def __init__(self) -> None:
        super().__init__()
        self.known: dict[str, Any] = dict(_CONSTANTS)

    def number(self, parts: list[str]) -> float:
        return number(parts[0].removesuffix("L"))

    def string(self, parts: list[str]) -> str:
        return re.sub(r"\\(.)", r"\1", parts[0][1:-1])

    def name(self, parts: list[str]) -> Any:
        if parts[0] not in self.known:
            raise ValueError(f"'{parts[0]}' has no value")
        return self.known[parts[0]]

    def sign(self, parts: list[Any]) -> float:
        return self.arithmetic([0, *parts])

    def arithmetic(self, parts: list[Any]) -> float:
        left, symbol, right = parts
        return number(_OPERATORS[symbol](float(number(left)), number(right)))

    def range(self, parts: list[str]) -> list[int]:
        first, last = (int(self.number([part])) for part in parts)
        _bound(last - first)
        return list(range(first, last + 1))

    def call(self, parts: list[Any]) -> Any:
        function, *arguments = parts
        if function != "c" and function not in _JOINERS:
            raise ValueError(f"the function '{function}' is not supported")
        _bound(sum(len(each) if isinstance(each, str | list) else 1 for each in arguments))
        if function == "c":
            return [item for each in arguments for item in (each if isinstance(each, list) else [each])]
        if any(isinstance(each, list) for each in arguments):
            raise ValueError(f"'{function}' is supported for single values only")
        return _JOINERS[function].join(map(str, arguments))


def _bound(length: int) -> None:
    if length > _MAX_LENGTH:
        raise ValueError(f"the value has more than {_MAX_LENGTH:,} items or characters")
