"""A parameter space as a document."""

from typing import Literal, Self

from pydantic import FiniteFloat

from tunery_proto.base import Document, Value

Kind = Literal["categorical", "ordinal", "integer", "real"]
Operator = Literal[
    "parameter", "constant",
    "and", "or", "not", "inactive", "in", "==", "!=", "<", "<=", ">", ">=",
    "+", "-", "*", "/", "%", "^", "min", "max",
    "number", "abs", "round", "floor", "ceil", "trunc", "sqrt", "cbrt", "exp", "log", "log2", "log10",
    "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh",
]  # fmt: skip


class Expression(Document):
    """A node of a condition, a bound or a forbidden clause.

    Whatever is computed from an inactive parameter is unknown, and logic has three values as in R:
    `unknown or true` is true, `not unknown` is unknown. Only `in` and `inactive` are never unknown.
    """

    op: Operator
    args: tuple[Expression, ...] = ()
    """The operands. For `in`: what is tested, then the members of the set."""
    value: Value = None
    """The name of a `parameter`, or the value of a `constant`."""

    @classmethod
    def parameter(cls, name: str) -> Self:
        return cls(op="parameter", value=name)

    @classmethod
    def constant(cls, value: Value) -> Self:
        return cls(op="constant", value=value)

    @classmethod
    def of(cls, op: Operator, *args: Expression) -> Expression:
        """An operation. Chains of `and` or of `or` are flattened, so that equal logic has one form."""
        if op in ("and", "or"):
            args = tuple(part for arg in args for part in (arg.args if arg.op == op else (arg,)))
            if len(args) == 1:
                return args[0]
        return cls(op=op, args=args)

    def names(self) -> list[str]:
        """The parameters that it reads, each once, from left to right."""
        if self.op == "parameter":
            return [str(self.value)]
        return list(dict.fromkeys(name for arg in self.args for name in arg.names()))


class Parameter(Document):
    """One setting of the target."""

    name: str
    kind: Kind
    values: tuple[Value, ...] = ()
    """The choices of a categorical or ordinal parameter."""
    lower: int | FiniteFloat = 0
    upper: int | FiniteFloat = 0
    """Inclusive bounds of an integer or real parameter."""
    log: bool = False
    default: Value = None
    """Where it is null and null is not a choice: the middle of the range, or the first category."""
    condition: Expression | None = None
    """The parameter is active only where this is true."""
    at_least: Expression | None = None
    at_most: Expression | None = None
    """Bounds that depend on other parameters. The parameter is inactive where one of those is."""
    switch: str | None = None
    """irace's text before the value on the command line."""
    digits: int | None = None
    """Decimal places of sampled reals. Default: enough for at least 1,000 steps across the range."""
    weights: tuple[FiniteFloat, ...] = ()
    """How often random draws take each value, or each of so many equal parts of the range on its scale."""

    @property
    def numeric(self) -> bool:
        return self.kind in ("integer", "real")

    def bounds(self) -> list[Expression]:
        """The bounds that depend on other parameters."""
        return [bound for bound in (self.at_least, self.at_most) if bound is not None]

    def parents(self) -> list[str]:
        """The parameters that its condition and bounds read."""
        expressions = [self.condition, *self.bounds()] if self.condition else self.bounds()
        return list(dict.fromkeys(name for expression in expressions for name in expression.names()))


class SpaceSpec(Document):
    """The parameters, their conditions and the forbidden combinations."""

    parameters: tuple[Parameter, ...] = ()
    forbidden: tuple[Expression, ...] = ()
    """A configuration is forbidden where one of these is true."""
    has_default: bool = True
    """Whether the defaults are the target's own, and so a baseline to claim a speed-up over."""
