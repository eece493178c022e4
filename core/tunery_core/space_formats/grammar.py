"""The syntax of expressions: R's, SMAC's and Tunery's differ only in their words."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import islice
from typing import Any, Literal

from lark import Lark, Token, Tree, UnexpectedInput

from tunery_core.errors import InputError
from tunery_core.space_formats.lines import excerpt, unquoted

Dialect = Literal["r", "pcs", "inline"]
MAX_TOKENS = 100_000

_GRAMMAR = r"""
    start: any (_COMMA any)*
    ?any: all (_OR all)*
    ?all: negation (_AND negation)*
    ?negation: _NOT negation -> negated | comparison
    ?comparison: sum (COMPARE sum)* | sum (IN | NOT_IN) members -> membership
    ?members: sum | group
    ?sum: product ((PLUS | MINUS) product)*
    ?product: modulo (TIMES modulo)*
    ?modulo: span (MODULO span)*
    ?span: signed (_COLON signed)?
    ?signed: (PLUS | MINUS) signed | power
    ?power: atom (_POWER signed)?
    ?atom: WORD | STRING | NAME | _OPEN any _CLOSE | WORD _OPEN (any (_COMMA any)*)? _CLOSE -> call
    group: _OPEN_SET (any (_COMMA any)*)? _CLOSE_SET | _OPEN any (_COMMA any)+ _CLOSE
    %declare WORD STRING NAME COMPARE IN NOT_IN PLUS MINUS TIMES MODULO
    %declare _OR _AND _NOT _POWER _COLON _COMMA _OPEN _CLOSE _OPEN_SET _CLOSE_SET
"""
_SYMBOLS = {
    **dict.fromkeys(("||", "|", "or"), "_OR"),
    **dict.fromkeys(("&&", "&", "and"), "_AND"),
    **dict.fromkeys(("==", "!=", "<=", ">=", "<", ">", "="), "COMPARE"),
    **dict.fromkeys(("%in%", "in"), "IN"),
    **dict.fromkeys(("**", "^"), "_POWER"),
    **dict.fromkeys(("%", "*", "/"), "TIMES"),
    **dict.fromkeys(("%/%", "%%"), "MODULO"),
    **dict.fromkeys(("!", "not"), "_NOT"),
    **dict.fromkeys("{[", "_OPEN_SET"),
    **dict.fromkeys("}]", "_CLOSE_SET"),
    "not in": "NOT_IN", "+": "PLUS", "-": "MINUS", ":": "_COLON", ",": "_COMMA", "(": "_OPEN", ")": "_CLOSE",
}  # fmt: skip
_SYMBOL = re.compile(
    r"(?:not\s+in|not|and|or|in)(?![\w.@:-])|%in%|%/%|%%|\*\*|\|\||&&|[=!<>]=|[-+*/%^<>=!&|:,(){}\[\]]", re.I
)
_SPACE = re.compile(r"\s*")
_QUOTED = re.compile(r""""[^"]*"|'[^']*'|`[^`]*`""")
_NUMBER = re.compile(r"(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d+)?(?![\w.])")
_R_WORD = re.compile(r"[\w.]+")
_RUN = re.compile(r"""[^\s,(){}\[\]=!<>&|"'`]{1,1000}""")
_ARITHMETIC = re.compile(r"[-+*/%^]")
_MAX_SIGNS_IN_NAME = 20
_ENDS_OPERAND = {"WORD", "STRING", "NAME", "_CLOSE", "_CLOSE_SET"}


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", maybe_placeholders=False)


def parse_tree(text: str, dialect: Dialect, words: Collection[str]) -> list[Any]:
    """The syntax trees of expressions that are separated by commas."""
    parser = _parser().parse_interactive("")
    remedy = 'Check its brackets and operators, as in: mode == "fast" & (depth > 2 | level != 0)'
    try:
        for count, token in enumerate(_tokens(text, dialect, words)):
            if count > MAX_TOKENS:
                raise InputError(f"the expression has more than {MAX_TOKENS:,} words", "Split it up.")
            parser.feed_token(token)
        tree: Tree[Token] = parser.feed_token(Token("$END", ""))
    except UnexpectedInput as error:
        found = str(getattr(error, "token", ""))
        fault = f"'{excerpt(found)}' is unexpected in" if found else "the end is missing from"
        raise InputError(f"{fault} the expression: {excerpt(text)}", remedy) from None
    return tree.children


def _tokens(text: str, dialect: Dialect, words: Collection[str]) -> Iterator[Token]:
    position, after_operand = 0, False
    while (position := _end(_SPACE, text, position)) < len(text):
        if (end := _end(_QUOTED, text, position)) > position:
            token = Token("NAME" if text[position] == "`" else "STRING", unquoted(text[position:end]))
        elif not after_operand and (end := _word_end(text, position, dialect, words)) > position:
            token = Token("WORD", text[position:end])
        elif (end := _end(_SYMBOL, text, position)) > position:
            symbol = " ".join(text[position:end].lower().split())
            token = Token(_SYMBOLS[symbol], symbol)
        else:
            end = max(_end(_RUN, text, position), position + 1)
            token = Token("UNKNOWN", text[position:end])
        yield token
        position, after_operand = end, token.type in _ENDS_OPERAND


def _end(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _word_end(text: str, start: int, dialect: Dialect, words: Collection[str]) -> int:
    """Outside R, `a-b` may be one name or a difference. The longest name or value of the space wins."""
    if dialect == "r":
        return max(_end(_NUMBER, text, start), _end(_R_WORD, text, start))
    run = text[start : _end(_RUN, text, start)]
    if run in words:
        return start + len(run)
    if (end := _end(_NUMBER, text, start)) > start:
        return end
    cuts = [match.start() for match in islice(_ARITHMETIC.finditer(run), _MAX_SIGNS_IN_NAME)]
    if known := next((cut for cut in reversed(cuts) if cut and run[:cut] in words), 0):
        return start + known
    return start if run.lower() == "not" or run.startswith(("-", "+")) else start + len(run)
