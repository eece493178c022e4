"""From the text of a condition, bound or forbidden clause to its tree. Nothing is evaluated."""

from itertools import pairwise
from typing import Any, cast, get_args

from tunery_core.errors import InputError, suggest
from tunery_core.space.checks import MAX_NESTING, too_deep
from tunery_core.space.domains import Choices, as_number
from tunery_core.space_formats.draft import Draft
from tunery_core.space_formats.lines import excerpt
from tunery_proto.base import Value
from tunery_proto.space import Expression, Operator
lazy from tunery_core.space_formats.grammar import Dialect, parse_tree

MAX_SPAN = 1_000
FUNCTIONS: dict[str, Operator] = {
    **{op: op for op in get_args(Operator)[get_args(Operator).index("min") :]},
    "inactive": "inactive",
    "is.na": "inactive",
    "as.numeric": "number",
    "as.double": "number",
    "as.integer": "trunc",
    "ceiling": "ceil",
    "pmin": "min",
    "pmax": "max",
}
_TRUTH = dict.fromkeys(("TRUE", "T", "true", "True"), True) | dict.fromkeys(
    ("FALSE", "F", "false", "False"), False
)


def parse_expressions(text: str, draft: Draft, dialect: Dialect) -> list[Expression]:
    """Expressions that are separated by commas."""
    builder = _Builder(draft, dialect)
    return [builder.build(tree, 1) for tree in parse_tree(text, dialect, draft.words)]


def parse_test(text: str, draft: Draft, dialect: Dialect) -> Expression:
    """A condition or forbidden clause. Outside R, a comma means `and`."""
    parts = parse_expressions(text, draft, dialect)
    if len(parts) > 1 and dialect == "r":
        raise InputError(f"a comma stands outside brackets in: {excerpt(text)}", "Join tests with & or |.")
    return Expression.of("and", *parts)


class _Builder:
    """Resolves the words of a syntax tree, whose leaves are lark's tokens, against the space."""

    def __init__(self, draft: Draft, dialect: Dialect) -> None:
        self._draft = draft
        self._in_r = dialect == "r"

    def build(self, node: Any, depth: int) -> Expression:
        if depth > MAX_NESTING:
            raise too_deep()
        if isinstance(node, str):
            return self._leaf(node)
        parts, depth = node.children, depth + 1
        match node.data:
            case "any" | "all":
                return Expression.of("or" if node.data == "any" else "and", *self._each(parts, depth))
            case "negated":
                return Expression.of("not", self.build(parts[0], depth))
            case "comparison":
                pairs = zip(parts[1::2], pairwise(parts[::2]), strict=True)
                return Expression.of("and", *(self._comparison(op, *pair, depth) for op, pair in pairs))
            case "membership":
                return self._membership(parts[0], parts[1] == "not in", parts[2], depth)
            case "sum" | "product" | "modulo":
                return self._arithmetic(parts, depth)
            case "signed":
                return _signed(parts[0] == "-", self.build(parts[1], depth))
            case "power":
                return Expression.of("^", *self._each(parts, depth))
            case "call":
                return self._call(str(parts[0]), parts[1:], depth)
        raise InputError("a list or a span stands where one value is needed", "Test it with 'in'.")

    def _each(self, nodes: list[Any], depth: int) -> list[Expression]:
        return [self.build(node, depth) for node in nodes]

    def _leaf(self, token: Any) -> Expression:
        word = str(token)
        if token.type == "STRING":
            return Expression.constant(word)
        if token.type == "WORD" and (number := self._number(word)) is not None:
            return Expression.constant(number)
        if word not in self._draft.domains:
            if word in _TRUTH:
                return Expression.constant(_TRUTH[word])
            if word == "NA":
                raise InputError("a comparison with NA is never true", "Write is.na(name).")
        return Expression.parameter(self._draft.domain(word).parameter.name)

    def _number(self, word: str) -> int | float | None:
        return as_number(word.removesuffix("L") if self._in_r else word)

    def _is_name(self, node: Any) -> bool:
        return isinstance(node, str) and cast(Any, node).type != "STRING" and node in self._draft.domains

    def _against(self, subject: Expression, node: Any, depth: int, *, ordered: bool = False) -> Expression:
        """What a subject is compared with. Outside R, a bare word is first of all one of its values."""
        if subject.op != "parameter":
            return self.build(node, depth)
        name = str(subject.value)
        domain = self._draft.domain(name)
        value: Value
        if isinstance(domain, Choices) and not self._in_r and getattr(node, "type", "") == "WORD":
            if domain.find(value := str(node)) is None and self._is_name(node):
                return self.build(node, depth)
        elif (other := self.build(node, depth)).op == "constant":
            value = other.value
        else:
            return other
        strict = not self._in_r and not (ordered and as_number(value) is not None)
        return self._draft.member(name, value, strict=strict)

    def _comparison(self, symbol: str, first: Any, second: Any, depth: int) -> Expression:
        op = cast(Operator, "==" if symbol == "=" else str(symbol))
        ordered = op not in ("==", "!=")
        if self._is_name(second) and not self._is_name(first):
            right = self.build(second, depth)
            left = self._against(right, first, depth, ordered=ordered)
        else:
            left = self.build(first, depth)
            right = self._against(left, second, depth, ordered=ordered)
        if ordered and self._in_r and any(map(self._holds_numbers, (left, right))):
            left, right = self._as_number(left), self._as_number(right)
        return Expression.of(op, left, right)

    def _holds_numbers(self, node: Expression) -> bool:
        domain = self._draft.domain(str(node.value)) if node.op == "parameter" else None
        return isinstance(domain, Choices) and None not in domain.numbers

    def _as_number(self, node: Expression) -> Expression:
        if node.op == "constant" and (number := as_number(node.value)) is not None:
            return Expression.constant(number)
        return Expression.of("number", node) if self._holds_numbers(node) else node

    def _membership(self, item: Any, negated: bool, collection: Any, depth: int) -> Expression:
        subject = self.build(item, depth)
        kind = getattr(collection, "data", "")
        listed = kind == "call" and collection.children[0] in ("c", "list")
        nodes = collection.children[listed:] if listed or kind == "group" else [collection]
        members: list[Expression] = []
        for node in nodes:
            if getattr(node, "data", "") == "span":
                members += self._span(subject, *self._each(node.children, depth))
            else:
                members.append(self._against(subject, node, depth))
            if len(members) > 100 * MAX_SPAN:
                raise InputError(f"a set has more than {100 * MAX_SPAN:,} members", "Use < and >.")
        if negated and members:
            return Expression.of("and", *(Expression.of("!=", subject, member) for member in members))
        return (
            Expression.of("not", Expression.of("inactive", subject))
            if negated
            else Expression.of("in", subject, *members)
        )

    def _span(self, subject: Expression, first: Expression, last: Expression) -> list[Expression]:
        start, end = first.value, last.value
        if not (isinstance(start, int) and isinstance(end, int) and abs(end - start) < MAX_SPAN):
            raise InputError(f"a span such as 1:5 takes at most {MAX_SPAN:,} whole numbers", "Use < and >.")
        numbers = range(min(start, end), max(start, end) + 1)
        if subject.op != "parameter":
            return [Expression.constant(number) for number in numbers]
        return [self._draft.member(str(subject.value), number, strict=False) for number in numbers]

    def _arithmetic(self, parts: list[Any], depth: int) -> Expression:
        operands, current = [self.build(parts[0], depth)], ""
        for symbol, node in zip(map(str, parts[1::2]), parts[2::2], strict=True):
            if current and (symbol != current or symbol not in "+*"):
                operands, depth = [_applied(current, operands)], depth + 1
            operands.append(self.build(node, depth))
            current = symbol
        return _applied(current, operands)

    def _call(self, name: str, arguments: list[Any], depth: int) -> Expression:
        if name in ("c", "as.character") and len(arguments) == 1:
            return self.build(arguments[0], depth)
        if name == "c":
            raise InputError("c(…) stands where one value is needed", "Test a set with %in%, not ==.")
        if name not in FUNCTIONS:
            raise InputError(f"the function '{excerpt(name)}' is not supported", suggest(name, FUNCTIONS))
        return Expression.of(FUNCTIONS[name], *self._each(arguments, depth))


def _applied(symbol: str, operands: list[Expression]) -> Expression:
    if symbol == "%/%":
        return Expression.of("floor", Expression.of("/", *operands))
    return Expression.of(cast(Operator, symbol[0]), *operands)


def _signed(negative: bool, operand: Expression) -> Expression:
    if not negative:
        return operand
    if operand.op == "constant" and isinstance(operand.value, int | float):
        return Expression.constant(-operand.value)
    return Expression.of("-", operand)
