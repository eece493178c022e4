"""A space's conditions, dependent bounds and forbidden clauses, applied to matrices."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan
from typing import Any

import numpy as np

from tunery_core.space.arrays import Mask, Matrix
from tunery_core.space.checks import blaming
from tunery_core.space.domains import Domain
from tunery_core.space.logic import Compiler, Function, any_of
from tunery_core.space.scales import Scales
from tunery_proto.space import Expression, Parameter, SpaceSpec

FEW_ROWS = 8
"""Up to here, plain floats row by row are quicker than numpy column by column."""
_NAN_OR_ONE = np.array([nan, 1.0])


def activity(parameter: Parameter) -> Expression | None:
    """Where a parameter is active: its condition holds, and its bounds can be computed."""
    needed = dict.fromkeys(name for bound in parameter.bounds() for name in bound.names())
    tests = [Expression.of("not", Expression.of("inactive", Expression.parameter(name))) for name in needed]
    if parameter.condition:
        tests.insert(0, parameter.condition)
    return Expression.of("and", *tests) if tests else None


class Bounds:
    """The range of a parameter that depends on others."""

    def __init__(self, parameter: Parameter, compiler: Compiler) -> None:
        self._parameter = parameter
        self._scale = Scales([parameter])
        self._lower = compiler.number(parameter.at_least or Expression.constant(parameter.lower))
        self._upper = compiler.number(parameter.at_most or Expression.constant(parameter.upper))

    def limits(self, columns: Any) -> tuple[Any, Any]:
        lower = np.maximum(self._lower(columns), float(self._parameter.lower))
        upper = np.minimum(self._upper(columns), float(self._parameter.upper))
        return (np.ceil(lower), np.floor(upper)) if self._parameter.kind == "integer" else (lower, upper)

    def clipped(self, columns: Any, values: Any) -> Any:
        lower, upper = self.limits(columns)
        return np.fmin(np.fmax(values, lower), upper) + 0.0

    def drawn(self, columns: Any, unit: Matrix) -> Any:
        """Spreads draws from the unit interval over each row's own range."""
        lower, upper = (
            np.clip(np.broadcast_to(limit, unit.shape)[:, None], self._scale.lower, self._scale.upper)
            for limit in self.limits(columns)
        )
        return np.nan_to_num(self._scale.from_unit(unit[:, None], (lower, upper))[:, 0])

    def broken(self, columns: Any, values: Any) -> Any:
        lower, upper = self.limits(columns)
        return (values == values) & ~((lower <= values) & (values <= upper))


@dataclass(frozen=True)
class Dependent:
    """A parameter that is not always active."""

    index: int
    active: Function
    bounds: Bounds | None


@dataclass(frozen=True)
class Ban:
    """A forbidden clause, or a dependent range that a value must not leave."""

    applies: Function
    names: list[str]


class Rules:
    def __init__(self, spec: SpaceSpec, domains: Sequence[Domain], order: Sequence[int]) -> None:
        compiler = Compiler(domains)
        self.bans: list[Ban] = []
        """The forbidden clauses in their order, then the dependent ranges."""
        for number, clause in enumerate(spec.forbidden):
            with blaming(("forbidden", number), f"forbidden clause {number + 1}"):
                self.bans.append(Ban(compiler.test(clause), clause.names()))
        self.dependents: list[Dependent] = []
        for index in order:
            if test := activity(spec.parameters[index]):
                self._add_dependent(index, spec.parameters[index], test, compiler)
        self._banned = any_of([ban.applies for ban in self.bans])
        self._has_bounds = any(dependent.bounds for dependent in self.dependents)

    def _add_dependent(self, index: int, parameter: Parameter, test: Expression, compiler: Compiler) -> None:
        name, bounds = parameter.name, None
        if parameter.bounds():
            with blaming(("parameter", name), f"the bounds of '{name}'"):
                bounds = Bounds(parameter, compiler)
            broken = bounds.broken
            self.bans.append(Ban(lambda columns: broken(columns, columns[index]), [name]))
        with blaming(("condition", name), f"the condition of '{name}'"):
            self.dependents.append(Dependent(index, compiler.test(test), bounds))

    def applied(self, matrix: Matrix, unit: Matrix | None = None) -> Matrix:
        """Blanks the inactive entries of rows that have none, and keeps values in their dependent ranges.

        With `unit`, the draws that `matrix` was made from, such values are spread instead of clipped.
        """
        if not self.dependents:
            return matrix
        if len(matrix) <= FEW_ROWS and not self._has_bounds:
            return np.array([self._blanked(row) for row in matrix.tolist()]).reshape(matrix.shape)
        table = np.array(matrix.T, order="C")
        columns = list(table)
        for dependent in self.dependents:
            values = columns[dependent.index]
            if bounds := dependent.bounds:
                if unit is not None:
                    values = bounds.drawn(columns, unit[:, dependent.index])
                columns[dependent.index][:] = bounds.clipped(columns, values)
            # A product has no branch to mispredict, unlike np.where.
            columns[dependent.index] *= _NAN_OR_ONE.take(dependent.active(columns))
        return table.T

    def _blanked(self, row: list[float]) -> list[float]:
        for dependent in self.dependents:
            if not dependent.active(row):
                row[dependent.index] = nan
        return row

    def allowed(self, matrix: Matrix) -> Mask:
        if len(matrix) <= FEW_ROWS and self.bans:
            return np.array([not self._banned(row) for row in matrix.tolist()], dtype=bool)
        return ~np.broadcast_to(self._banned(matrix.T), len(matrix))
