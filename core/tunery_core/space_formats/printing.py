"""Expressions as text, with no more brackets than needed."""

import re
from collections.abc import Mapping

from tunery_core.space.domains import as_number
from tunery_core.space.logic import COMPARISONS
from tunery_core.space_formats.simple_logic import UnsayableError
from tunery_proto.space import Expression

_LEVELS = {"or": 1, "and": 2, "not": 3, "in": 4, **dict.fromkeys(COMPARISONS, 4)}
_LEVELS |= {"+": 5, "-": 5, "*": 6, "/": 6, "%": 6, "^": 8}
_SIGNED, _ATOM = 7, 9
IDENTIFIER = re.compile(r"[A-Za-z_]\w*", re.ASCII)


class Printer:
    """Tunery's own spelling. Other formats override the words."""

    words: Mapping[str, str] = {}
    set_form = "[{}]"

    def name(self, name: str) -> str:
        plain = re.fullmatch(r"[A-Za-z_@][\w.@:-]*", name) and name.lower() != "not"
        return name if plain else _enclosed(name, "`")

    def string(self, text: str) -> str:
        return _enclosed(text, "'" if '"' in text else '"')

    def text(self, node: Expression, least: int = 0) -> str:
        """In brackets if it binds more loosely than `least`."""
        text, level = self._bare(node)
        return f"({text})" if level < least else text

    def _bare(self, node: Expression) -> tuple[str, int]:
        op, args, value = node.op, node.args, node.value
        word = self.words.get(op, op)
        if op == "parameter":
            return self.name(str(value)), _ATOM
        if op == "constant":
            if isinstance(value, str) or (number := as_number(value)) is None:
                return self.string(str(value)), _ATOM
            return repr(number), _SIGNED if number < 0 else _ATOM
        if op not in _LEVELS:
            return f"{word}({', '.join(map(self.text, args))})", _ATOM
        level = _LEVELS[op]
        if op == "not":
            return f"{word}{' ' * word.isalpha()}{self.text(args[0], _ATOM)}", level
        if op == "in":
            members = self.set_form.format(", ".join(map(self.text, args[1:])))
            return f"{self.text(args[0], _ATOM)} {word} {members}", level
        if op == "-" and len(args) == 1:
            return f"-({self.text(args[0])})", _SIGNED
        # Languages disagree on how tightly % and ^ bind.
        least = _ATOM if op in ("%", "^") else level + 1
        first = level if op in ("+", "-", "*", "/") and args[0].op != "%" else least
        operands = [self.text(args[0], first), *(self.text(arg, least) for arg in args[1:])]
        return f" {word} ".join(operands), level


def _enclosed(text: str, mark: str) -> str:
    if mark in text:
        raise UnsayableError(f"the quotation marks in {text}")
    return f"{mark}{text}{mark}"
