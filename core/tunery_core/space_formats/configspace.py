"""Reading ConfigSpace's objects and files. The library is imported on first use, as that takes a second."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

import numpy as np
lazy import ConfigSpace.hyperparameters as types
lazy from ConfigSpace.read_and_write import dictionary

from tunery_core.errors import InputError
from tunery_core.space.logic import COMPARISONS, MIRRORED
from tunery_core.space.scales import Scales
from tunery_core.space_formats.draft import Draft, number_for
from tunery_core.space_formats.lines import excerpt
from tunery_core.yaml_files import YamlFile
from tunery_proto.base import Value
from tunery_proto.space import Expression, Kind, Operator, Parameter, SpaceSpec

_PRIOR_DRAWS, _PRIOR_PARTS = 20_000, 100
CONDITIONS: dict[Operator, str] = {
    "==": "EqualsCondition", "!=": "NotEqualsCondition", "<": "LessThanCondition",
    ">": "GreaterThanCondition", "in": "InCondition", "and": "AndConjunction", "or": "OrConjunction",
}  # fmt: skip
CLAUSES: dict[Operator, str] = {
    "==": "ForbiddenEqualsClause", "in": "ForbiddenInClause",
    "<": "ForbiddenLessThanClause", "<=": "ForbiddenLessThanEqualsClause",
    ">": "ForbiddenGreaterThanClause", ">=": "ForbiddenGreaterThanEqualsClause",
    "and": "ForbiddenAndConjunction", "or": "ForbiddenOrConjunction",
}  # fmt: skip
RELATIONS = {op: name.replace("Clause", "Relation") for op, name in CLAUSES.items() if op in COMPARISONS}
_OPERATORS = {name: op for table in (CONDITIONS, CLAUSES, RELATIONS) for op, name in table.items()}


def from_configspace(space: Any) -> SpaceSpec:
    """The spec of a `ConfigurationSpace`."""
    draft = Draft(None)
    for section, items in (
        ("hyperparameters", space.values()),
        ("conditions", space.conditions),
        ("forbiddens", space.forbidden_clauses),
    ):
        for item in items:
            _add(draft, section, item)
    return draft.finish()


def parse_configspace(source: YamlFile) -> SpaceSpec:
    """Decodes item by item, so that a fault has a line and time stays linear."""
    draft, declared = Draft(source.path), dict[str, Any]()
    for section, decoders in (
        ("hyperparameters", dictionary.HYPERPARAMETER_DECODERS),
        ("conditions", dictionary.CONDITION_DECODERS),
        ("forbiddens", dictionary.FORBIDDEN_DECODERS),
    ):

        def decode(item: Any, parameters: Any, recurse: Any, decoders: Any = decoders) -> Any:
            return decoders[item.pop("type")](item, parameters, recurse)

        if not isinstance(items := source.data.get(section) or [], list):
            raise source.error((section,), f"'{section}' is not a list", "Write the file with ConfigSpace.")
        for index, item in enumerate(items):
            with draft.at(source.line((section, index))):
                item = _checked(item)
                with library_errors("ConfigSpace refuses this entry"):
                    decoded = decode(deepcopy(item), declared, decode)
                _add(draft, section, decoded)
                if section == "hyperparameters":
                    declared[decoded.name] = decoded
    return draft.finish()


def _checked(item: Any) -> Any:
    """For what the library would drop in silence, or refuse in numpy's words."""
    if not isinstance(item, dict) or "lower" not in item:
        return item
    if item.get("q") not in (None, 1):
        remedy = "Remove it to allow every value, or list the steps as an ordinal parameter."
        raise InputError("the step 'q' is no longer part of ConfigSpace", remedy)
    kind: Kind = "integer" if str(item.get("type")).endswith("int") else "real"
    keys = ["lower", "upper", *(key for key in ("default", "default_value") if item.get(key) is not None)]
    return item | {key: number_for(kind, _plain(item.get(key)), f"'{key}'") for key in keys}


@contextmanager
def library_errors(summary: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:  # it raises whatever its code happens to meet in bad input
        cause = (
            f"{error} is missing or unknown" if isinstance(error, KeyError) else " ".join(str(error).split())
        )
        raise InputError(f"{summary}: {cause[:300]}", "Check it against ConfigSpace's rules.") from None


def _add(draft: Draft, section: str, item: Any) -> None:
    if section == "hyperparameters":
        _declare(draft, item)
    elif section == "conditions":
        draft.require(item.child.name, _expression(draft, item))
    else:
        draft.forbid(_expression(draft, item))


def _plain(value: Any) -> Value:
    value = value.item() if getattr(value, "ndim", None) == 0 else value
    if not isinstance(value, Value):
        raise InputError(f"the value {excerpt(repr(value))} is not text or a number", "Use a name for it.")
    return value


def _declare(draft: Draft, item: Any) -> None:
    name, default = str(item.name), _plain(item.default_value)
    kind: Kind
    if isinstance(item, types.NumericalHyperparameter):
        kind = "integer" if isinstance(item, types.IntegerHyperparameter) else "real"
        lower, upper, start = (
            number_for(kind, _plain(end), "bound") for end in (item.lower, item.upper, default)
        )
        scale: dict[str, Any] = {"lower": lower, "upper": upper, "log": bool(item.log)}
        is_uniform = isinstance(item, types.UniformFloatHyperparameter | types.UniformIntegerHyperparameter)
        weights = () if is_uniform else _prior_weights(item, Parameter(name=name, kind=kind, **scale))
        draft.declare(name, kind, default=start, weights=weights, **scale)
    else:
        kind = "ordinal" if isinstance(item, types.OrdinalHyperparameter) else "categorical"
        values = item.sequence if kind == "ordinal" else getattr(item, "choices", [default])
        weights = tuple(getattr(item, "weights", None) or ())
        weights = weights if len(set(weights)) > 1 else ()
        draft.declare(name, kind, values=list(map(_plain, values)), default=default, weights=weights)


def _prior_weights(item: Any, parameter: Parameter) -> tuple[float, ...]:
    """A normal or beta prior, as the histogram of ConfigSpace's own draws."""
    draws = item.sample_value(_PRIOR_DRAWS, seed=np.random.RandomState(0))
    unit = Scales([parameter]).to_unit(np.asarray(draws, dtype=float)[:, None])
    return tuple(np.histogram(unit.clip(0, 1), _PRIOR_PARTS, (0, 1))[0].tolist())


def _expression(draft: Draft, item: Any) -> Expression:
    known = [_OPERATORS[cls.__name__] for cls in type(item).__mro__ if cls.__name__ in _OPERATORS]
    if not known:
        raise InputError(f"{type(item).__name__} is not supported", "Use ConfigSpace's own clauses.")
    if (op := known[0]) in ("and", "or"):
        return Expression.of(op, *(_expression(draft, part) for part in item.components))
    if hasattr(item, "left"):
        return _relation(op, *(draft.domain(side.name).parameter for side in (item.left, item.right)))
    name = (item.parent if hasattr(item, "parent") else item.hyperparameter).name
    values = item.values if op == "in" else [item.value]
    values = sorted(values, key=str) if isinstance(values, set) else values
    return Expression.of(op, Expression.parameter(name), *(draft.member(name, _plain(v)) for v in values))


def _relation(op: Operator, left: Parameter, right: Parameter) -> Expression:
    """ConfigSpace compares the values as Python does: an ordinal's not by position, and text never as a number."""
    if left.numeric and not right.numeric:
        return _relation(MIRRORED[op], right, left)
    first, second = Expression.parameter(left.name), Expression.parameter(right.name)
    if left.numeric:
        return Expression.of(op, first, second)
    terms = []
    for value in left.values:
        if right.numeric:
            if not isinstance(value, int | float):
                continue
            test = Expression.of(MIRRORED[op], second, Expression.constant(value + 0))
        else:
            with library_errors("these values cannot be compared"):
                others = [other for other in right.values if COMPARISONS[op](value, other)]
            if not others:
                continue
            test = Expression.of("in", second, *map(Expression.constant, others))
        terms.append(Expression.of("and", Expression.of("==", first, Expression.constant(value)), test))
    return Expression.of("or", *terms) if terms else Expression.of("!=", first, first)
