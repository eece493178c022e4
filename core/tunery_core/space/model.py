"""A space as arrays."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from tunery_core.errors import InputError, suggest
from tunery_core.space import counting, sampling
from tunery_core.space.arrays import Mask, Matrix, Vector
from tunery_core.space.checks import SpaceError, blaming, check_spec, parents_first
from tunery_core.space.discretising import discretise
from tunery_core.space.domains import domain_of, states_default
from tunery_core.space.rules import Rules
from tunery_core.space.scales import Scales
from tunery_proto.base import Value, Values
from tunery_proto.space import SpaceSpec


class Space:
    """The configurations of a `SpaceSpec`, as vectors.

    Vectors that come from here are canonical: `vector.tobytes()` identifies a configuration.
    Methods that take a matrix also take a single vector.
    """

    def __init__(self, spec: SpaceSpec) -> None:
        check_spec(spec)
        self.spec = spec
        self.parameters = spec.parameters
        self.has_default = spec.has_default
        self.names = [parameter.name for parameter in spec.parameters]
        self.index = {name: index for index, name in enumerate(self.names)}
        parents = {parameter.name: parameter.parents() for parameter in spec.parameters}
        self.parents = [[self.index[parent] for parent in parents[name]] for name in self.names]
        self.order = [self.index[name] for name in parents_first(parents)]
        self.scales = Scales(spec.parameters)
        self.categorical: Mask = np.array([parameter.kind == "categorical" for parameter in spec.parameters])
        self.numeric: Mask = np.array([parameter.numeric for parameter in spec.parameters])
        span = self.scales.upper - self.scales.lower
        self.levels: Vector = np.where(self.scales.whole | (span == 0), span + 1, np.inf)
        self.free = np.flatnonzero(self.levels > 1)
        self._domains = [domain_of(parameter) for parameter in spec.parameters]
        self._decoders = [domain.decoder() for domain in self._domains]
        self.rules = Rules(spec, self._domains, self.order)
        self.full_default = self._stated_defaults()
        self.default = self._allowed_default()
        self.full_default = np.where(np.isnan(self.default), self.full_default, self.default)
        self.default.flags.writeable = self.full_default.flags.writeable = False

    def __reduce__(self) -> tuple[type[Space], tuple[SpaceSpec]]:
        return Space, (self.spec,)

    def _stated_defaults(self) -> Vector:
        defaults = self.scales.from_unit(np.where(self.categorical, 0.0, 0.5))
        for index, parameter in enumerate(self.parameters):
            if states_default(parameter):
                with blaming(("parameter", parameter.name), "bad default"):
                    defaults[index] = self._domains[index].encode(parameter.default)
        return defaults

    def _allowed_default(self) -> Vector:
        default: Vector = self.rules.applied(self.full_default[None].copy())[0]
        if self.has_default:
            for index in np.flatnonzero(~np.isnan(default) & (default != self.full_default)):
                if states_default(parameter := self.parameters[index]):
                    raise SpaceError(("parameter", parameter.name), *self._out_of_bounds(index))
            if fault := self._broken_clause(default):
                raise SpaceError(
                    ("forbidden", fault[0]),
                    f"the default configuration is forbidden: {fault[1]}",
                    "Change a default or the clause.",
                )
        return default if self.allowed(default) else sampling.nearest_allowed(self, self.full_default)

    def _broken_clause(self, vector: Vector) -> tuple[int, str] | None:
        """The first forbidden clause that applies, and the values that it objects to."""
        row = vector.tolist()
        for number, ban in enumerate(self.rules.bans[: len(self.spec.forbidden)]):
            if ban.applies(row):
                values = self.values(vector)
                return number, ", ".join(f"{name} = {values.get(name, 'inactive')}" for name in ban.names)
        return None

    def _out_of_bounds(self, index: int | np.intp) -> tuple[str, str]:
        parameter = self.parameters[index]
        others = ", ".join(name for bound in parameter.bounds() for name in bound.names())
        return f"'{parameter.name}' is outside the bounds that it gets from {others}", "Change one of them."

    @cached_property
    def tree_shaped(self) -> bool:
        """Whether no parameter has more than one parent."""
        return all(len(parents) <= 1 for parents in self.parents)

    @cached_property
    def size(self) -> float:
        """The number of distinct configurations: exact for a small space, else an upper bound."""
        return float(self._exact_size or counting.largest_size(self))

    @property
    def size_is_exact(self) -> bool:
        return self._exact_size is not None

    @cached_property
    def _exact_size(self) -> int | None:
        return counting.exact_size(self)

    def every_configuration(self, limit: int = 100_000) -> Matrix | None:
        """All allowed configurations, or None if there are more than about `limit`."""
        return counting.every_configuration(self, limit)

    @cached_property
    def restricted_part(self) -> Space | None:
        """The part of the space that forbidden clauses and dependent bounds bear on, if any."""
        spec = sampling.restricted_spec(self)
        return Space(spec) if spec.parameters else None

    @cached_property
    def priors(self) -> dict[int, Vector]:
        """For each parameter with weights, the share of draws below each edge of its equal parts."""
        weighted = ((index, each.weights) for index, each in enumerate(self.parameters) if each.weights)
        return {index: np.cumsum([0, *weights]) / sum(weights) for index, weights in weighted}

    def sample(self, rng: np.random.Generator, n: int) -> Matrix:
        """Allowed configurations, uniform on each parameter's scale unless it has weights. They may repeat."""
        return sampling.sample(self, rng, n)

    def neighbours(
        self, vector: Vector, rng: np.random.Generator, draws: int = 4, sigma: float = 0.2
    ) -> Matrix:
        """Distinct allowed configurations that change one active parameter.

        These are every other category, an ordinal's two adjacent values, and `draws` numbers
        from a normal distribution on the unit scale.
        """
        return sampling.neighbours(self, vector, rng, draws, sigma)

    def settle(self, matrix: Matrix, fill: Matrix | None = None) -> Matrix:
        """Canonical rows: rounded, in range, and NaN exactly where inactive. They may be forbidden.

        An active entry that is NaN comes from `fill` (a vector or a matrix), or else from the defaults.
        """
        if fill is not None:
            matrix = np.where(np.isnan(matrix), fill, matrix)
        complete = np.where(np.isnan(matrix), self.full_default, matrix)
        rounded = self.scales.rounded(complete, keep=self.full_default)
        return np.ascontiguousarray(self.rules.applied(np.atleast_2d(rounded))).reshape(rounded.shape)

    def allowed(self, matrix: Matrix) -> Mask:
        """For each settled row, whether it escapes all forbidden clauses."""
        return self.rules.allowed(np.atleast_2d(matrix)).reshape(matrix.shape[:-1])

    def active(self, matrix: Matrix) -> Mask:
        """For each entry, whether its parameter is active once the row is settled."""
        return ~np.isnan(self.settle(matrix))

    def to_unit(self, matrix: Matrix) -> Matrix:
        """Numbers and ordinals on [0, 1], a whole number at the centre of its cell. Categories stay."""
        return np.where(self.categorical, matrix, self.scales.to_unit(matrix))

    def from_unit(self, matrix: Matrix) -> Matrix:
        """The inverse of `to_unit`, rounded as samples are. Conditions are not applied."""
        values = self.scales.from_unit(np.clip(matrix, 0.0, 1.0))
        values = np.where(matrix == self._unit_default, self.full_default, values)
        return np.where(self.categorical, matrix, values)

    @cached_property
    def _unit_default(self) -> Vector:
        return self.to_unit(self.full_default)

    def discretised(self, points: int = 10, keeping: Sequence[Values] = ()) -> Space:
        """Each numeric parameter as an ordinal one: evenly spaced values, the default, and those in `keeping`."""
        return Space(discretise(self, points, keeping))

    def values(self, vector: Vector) -> Values:
        """The active parameters by name."""
        entries = zip(self.names, self._decoders, vector.tolist(), strict=True)
        return {name: decode(entry) for name, decode, entry in entries if entry == entry}

    def recorded_vectors(self, configurations: Sequence[Values]) -> Matrix:
        """The inverse of `values`, for many at once. Unlike `vector`, it checks and completes nothing."""
        matrix = np.empty((len(configurations), len(self.names)))
        for index, (name, domain) in enumerate(zip(self.names, self._domains, strict=True)):
            if self.numeric[index]:
                matrix[:, index] = [values.get(name, math.nan) for values in configurations]
            else:
                encode = lru_cache(maxsize=None, typed=True)(domain.encode)
                matrix[:, index] = [
                    encode(each[name]) if name in each else math.nan for each in configurations
                ]
        return matrix

    def vector(self, values: Mapping[str, Value | Any]) -> Vector:
        """The configuration with these values, and the defaults for the rest."""
        row, faults = self.full_default.copy(), {}
        for name, value in values.items():
            if (index := self.index.get(name)) is None:
                raise InputError(f"there is no parameter '{name}'", suggest(str(name), self.names))
            try:
                row[index] = self._domains[index].encode(
                    value.item() if isinstance(value, np.generic) else value
                )
            except InputError as error:
                faults[index] = error
        vector: Vector = self.rules.applied(row[None])[0]
        for index, fault in faults.items():
            if not np.isnan(vector[index]):
                raise fault
        for dependent in self.rules.dependents:
            index = dependent.index
            if dependent.bounds:
                entry = row[index] if self.names[index] in values else vector[index]
                if not np.isnan(vector[index]) and dependent.bounds.broken(vector, entry):
                    raise InputError(*self._out_of_bounds(index))
        if broken := self._broken_clause(vector):
            raise InputError(f"the configuration is forbidden: {broken[1]}", "Change one of these values.")
        return vector
