"""A space while it is being read: its parts, and the line that each came from."""

from collections import defaultdict
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np

from tunery_core.errors import InputError, suggest
from tunery_core.space import Space
from tunery_core.space.checks import Place, SpaceError, check_counts, check_expression, parents_first
from tunery_core.space.domains import Choices, Domain, as_number, domain_of, states_default
from tunery_core.space.logic import Compiler
from tunery_core.space_formats.lines import excerpt, located
from tunery_proto.base import Value
from tunery_proto.space import Expression, Kind, Parameter, SpaceSpec

MAX_BOUND_PARENTS = 12
KINDS: dict[str, Kind] = {
    **dict.fromkeys(("categorical", "cat", "choice", "c"), "categorical"),
    **dict.fromkeys(("ordinal", "ordered", "o"), "ordinal"),
    **dict.fromkeys(("integer", "int", "i"), "integer"),
    **dict.fromkeys(("real", "float", "continuous", "double", "r"), "real"),
}


def kind_named(word: str) -> Kind:
    if (kind := KINDS.get(word.lower())) is None:
        raise InputError(f"unknown type '{excerpt(word)}'", suggest(word, dict.fromkeys(KINDS.values())))
    return kind


def number_for(kind: Kind, value: Value, role: str) -> int | float:
    """A bound or a default, as the type that the parameter has."""
    if (number := as_number(value)) is None:
        raise InputError(
            f"the {role} '{excerpt(str(value))}' is not a finite number", "Write it like 0.5 or 1e6."
        )
    return int(number) if kind == "integer" and number == int(number) else float(number)


class Draft:
    def __init__(self, file: Path | None) -> None:
        self.file = file
        self.domains: dict[str, Domain] = {}
        self._conditions: dict[str, list[Expression]] = defaultdict(list)
        self._bounds: dict[str, dict[str, Expression]] = defaultdict(dict)
        self._forbidden: list[Expression] = []
        self._places: dict[Place, tuple[Path | None, int | None]] = {}
        self._line: int | None = None
        self.words: set[str] = set()
        """Every name and value, as text."""

    def at(self, line: int | None) -> AbstractContextManager[None]:
        """What is added or goes wrong inside stands on this line."""
        self._line = line
        return located(self.file, line)

    def declare(self, name: str, kind: Kind, **fields: Any) -> None:
        if name in self.domains:
            first = self._places["parameter", name][1]
            where = f", first on line {first}" if first else ""
            raise InputError(f"'{name}' is declared twice{where}", "Remove or rename one of them.")
        check_counts(len(self.domains) + 1, 0)
        values = {str(value): value for value in fields.pop("values", ())}
        parameter = Parameter(name=name, kind=kind, values=tuple(values.values()), **fields)
        domain = domain_of(parameter)
        if isinstance(domain, Choices) and parameter.default is not None:
            index = domain.find(parameter.default)
            if index is not None and (spelt := parameter.values[index]) != parameter.default:
                domain = Choices(parameter.model_copy(update={"default": spelt}))
        self.domains[name] = domain
        self.words.update(values, [name])
        self._places["parameter", name] = (self.file, self._line)

    def domain(self, name: str) -> Domain:
        if name not in self.domains:
            raise InputError(f"there is no parameter '{excerpt(name)}'", suggest(name[:200], self.domains))
        return self.domains[name]

    def member(self, name: str, value: Value, *, strict: bool = True) -> Expression:
        """A value to compare a parameter with, spelt as the parameter spells it."""
        domain = self.domain(name)
        if not isinstance(domain, Choices):
            return Expression.constant(number_for(domain.parameter.kind, value, f"value for '{name}'"))
        number = as_number(value)
        between_steps = (
            domain.parameter.kind == "ordinal" and number is not None and None not in domain.numbers
        )
        if domain.find(value) is None and (between_steps or not strict):
            return Expression.constant(value if number is None else number)
        return Expression.constant(domain.parameter.values[int(domain.encode(value))])

    def require(self, name: str, condition: Expression) -> None:
        self.domain(name)
        self._conditions[name].append(condition)
        self._places.setdefault(("condition", name), (self.file, self._line))

    def bound(self, name: str, side: str, bound: Expression) -> None:
        """Computes `lower` or `upper` from an expression."""
        self._bounds[name][side] = bound

    def forbid(self, clause: Expression) -> None:
        check_counts(0, len(self._forbidden) + 1)
        self._places["forbidden", len(self._forbidden)] = (self.file, self._line)
        self._forbidden.append(clause)

    def finish(self) -> SpaceSpec:
        """The checked space. It has a default if every parameter with a choice to make has one."""
        try:
            self._resolve_bounds()
            parameters = [self._with_condition(domain.parameter) for domain in self.domains.values()]
            stated = [states_default(p) for p in parameters if len(p.values) > 1 or p.lower != p.upper]
            spec = SpaceSpec(
                parameters=tuple(parameters), forbidden=tuple(self._forbidden), has_default=all(stated)
            )
            return Space(spec).spec
        except SpaceError as error:
            file, line = self._places.get(error.place) or self._places["parameter", error.place[1]]
            raise InputError(error.cause, error.remedy, file=file, line=line) from None
        except InputError as error:
            raise InputError(error.cause, error.remedy, file=self.file, line=error.line) from None

    def _with_condition(self, parameter: Parameter) -> Parameter:
        if conditions := self._conditions.get(parameter.name):
            return parameter.model_copy(update={"condition": Expression.of("and", *conditions)})
        return parameter

    def _resolve_bounds(self) -> None:
        """Gives each parameter with computed bounds the widest range that they can take."""
        needs = {name: [n for b in sides.values() for n in b.names()] for name, sides in self._bounds.items()}
        for name in parents_first(needs):
            for side, bound in self._bounds.get(name, {}).items():
                parameter = self.domains[name].parameter
                with located(*self._places["parameter", name]):
                    reach = self._reach(bound)
                if parameter.kind == "integer" and bound.names():
                    reach = np.ceil(reach) if side == "lower" else np.floor(reach)
                extreme = float(reach.min() if side == "lower" else reach.max())
                update: dict[str, Any] = {side: number_for(parameter.kind, extreme, "bound")}
                if bound.names():
                    update["at_least" if side == "lower" else "at_most"] = bound
                self.domains[name] = domain_of(parameter.model_copy(update=update))

    def _reach(self, bound: Expression) -> Any:
        """The values of a bound on a grid over the ranges that it reads, corners included."""
        check_expression(bound, self.domains)
        domains = [self.domains[name] for name in bound.names()]
        if len(domains) > MAX_BOUND_PARENTS:
            raise InputError(f"a bound reads more than {MAX_BOUND_PARENTS} parameters", "Simplify it.")
        points = round(2 ** (MAX_BOUND_PARENTS / max(len(domains), 1)))
        axes = [_axis(domain.parameter, points) for domain in domains]
        reach = np.ravel(Compiler(domains).number(bound)([axis.ravel() for axis in np.meshgrid(*axes)]))
        if np.isnan(reach).all() or np.isinf(reach).any():
            raise InputError("a bound is not always a finite number", "Limit it with min() or max().")
        return reach[~np.isnan(reach)]


def _axis(parameter: Parameter, points: int) -> Any:
    if not parameter.numeric:
        return np.unique(np.linspace(0, max(len(parameter.values) - 1, 0), points).round())
    axis = np.linspace(float(parameter.lower), float(parameter.upper), points)
    return axis if parameter.kind == "real" else np.unique(axis.round())
