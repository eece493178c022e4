"""ConfigSpace's objects and files. The library is imported on first use, as that takes about a second."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

from tunery_core.errors import InputError
from tunery_core.space import Space
from tunery_core.space.logic import COMPARISONS
from tunery_core.space_formats.draft import Draft, number_for
from tunery_core.space_formats.lines import excerpt
from tunery_core.space_formats.losses import Losses, require_fixed_bounds
from tunery_core.space_formats.simple_logic import CONDITION_TESTS, UnsayableError, simplified
from tunery_core.yaml_files import YamlFile
from tunery_proto.base import Value
from tunery_proto.space import Expression, Kind, Operator, Parameter, SpaceSpec

_CONDITIONS: dict[Operator, str] = {
    "==": "EqualsCondition", "!=": "NotEqualsCondition", "<": "LessThanCondition",
    ">": "GreaterThanCondition", "in": "InCondition", "and": "AndConjunction", "or": "OrConjunction",
}  # fmt: skip
_CLAUSES: dict[Operator, str] = {
    "==": "ForbiddenEqualsClause", "in": "ForbiddenInClause",
    "<": "ForbiddenLessThanClause", "<=": "ForbiddenLessThanEqualsClause",
    ">": "ForbiddenGreaterThanClause", ">=": "ForbiddenGreaterThanEqualsClause",
    "and": "ForbiddenAndConjunction", "or": "ForbiddenOrConjunction",
}  # fmt: skip
_RELATIONS = {op: name.replace("Clause", "Relation") for op, name in _CLAUSES.items() if op in COMPARISONS}
_OPERATORS = {name: op for table in (_CONDITIONS, _CLAUSES, _RELATIONS) for op, name in table.items()}


def from_configspace(space: Any) -> SpaceSpec:
    """The spec of a `ConfigurationSpace`. Priors and weights are dropped: Tunery samples uniformly."""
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
    from ConfigSpace.read_and_write import dictionary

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
                with _library_errors("ConfigSpace refuses this entry"):
                    decoded = decode(deepcopy(item), declared, decode)
                _add(draft, section, decoded)
                if section == "hyperparameters":
                    declared[decoded.name] = decoded
    return draft.finish()


@contextmanager
def _library_errors(summary: str) -> Iterator[None]:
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
    import ConfigSpace.hyperparameters as types

    name, default = str(item.name), _plain(item.default_value)
    kind: Kind
    if isinstance(item, types.NumericalHyperparameter):
        kind = "integer" if isinstance(item, types.IntegerHyperparameter) else "real"
        lower, upper, start = (
            number_for(kind, _plain(end), "bound") for end in (item.lower, item.upper, default)
        )
        draft.declare(name, kind, lower=lower, upper=upper, log=bool(item.log), default=start)
    else:
        kind = "ordinal" if isinstance(item, types.OrdinalHyperparameter) else "categorical"
        values = item.sequence if kind == "ordinal" else getattr(item, "choices", [default])
        draft.declare(name, kind, values=[_plain(value) for value in values], default=default)


def _expression(draft: Draft, item: Any) -> Expression:
    known = [_OPERATORS[cls.__name__] for cls in type(item).__mro__ if cls.__name__ in _OPERATORS]
    if not known:
        raise InputError(f"{type(item).__name__} is not supported", "Use ConfigSpace's own clauses.")
    if (op := known[0]) in ("and", "or"):
        return Expression.of(op, *(_expression(draft, part) for part in item.components))
    if hasattr(item, "left"):
        return Expression.of(op, Expression.parameter(item.left.name), Expression.parameter(item.right.name))
    name = (item.parent if hasattr(item, "parent") else item.hyperparameter).name
    values = item.values if op == "in" else [item.value]
    values = sorted(values, key=str) if isinstance(values, set) else values
    return Expression.of(op, Expression.parameter(name), *(draft.member(name, _plain(v)) for v in values))


def to_configspace(spec: SpaceSpec) -> Any:
    """A `ConfigurationSpace` with the same configurations. Raises InputError if there is none."""
    import ConfigSpace

    parts = _parts(Space(spec), Losses("ConfigSpace"))
    with _library_errors("ConfigSpace refuses the space"):
        result = ConfigSpace.ConfigurationSpace()
        result.add(*parts.values())
    return result


def configspace_document(space: Space, losses: Losses) -> dict[str, Any]:
    """Encodes item by item: building a `ConfigurationSpace` takes minutes on a deep chain of conditions."""
    import ConfigSpace
    from ConfigSpace.read_and_write import dictionary

    encoders: dict[type, Any] = {
        **dictionary.HYPERPARAMETER_ENCODERS,
        **dictionary.CONDITION_ENCODERS,
        **dictionary.FORBIDDEN_ENCODERS,
    }

    def encode(item: Any, recurse: Any) -> dict[str, Any]:
        label, encoder = encoders[type(item)]
        return {"type": label, **encoder(item, recurse)}

    sections = {
        name: [encode(item, encode) for item in items] for name, items in _parts(space, losses).items()
    }
    return ConfigSpace.ConfigurationSpace().to_serialized_dict() | sections


def _parts(space: Space, losses: Losses) -> dict[str, list[Any]]:
    losses.note_irace_features(space)
    defaults = space.values(space.full_default)
    conditions, clauses = {}, []
    for parameter in space.parameters:
        with losses.saying(f"parameter '{parameter.name}'"):
            require_fixed_bounds(parameter)
            if parameter.condition:
                conditions[parameter.name] = _condition(parameter.condition, space)
    for number, clause in enumerate(space.spec.forbidden, start=1):
        with losses.saying(f"forbidden clause {number}"):
            clauses.append(_clause(clause, space))
    losses.notes()
    with _library_errors("ConfigSpace refuses the space"):
        made = {p.name: _hyperparameter(p, defaults[p.name]) for p in space.parameters}
        return {
            "hyperparameters": list(made.values()),
            "conditions": [_built(node, made, made[name]) for name, node in conditions.items() if node.args],
            "forbiddens": [_built(node, made, None) for node in clauses if node.args],
        }


def _condition(node: Expression, space: Space) -> Expression:
    simple = simplified(node, space, CONDITION_TESTS)
    if simple == Expression(op="or"):
        raise UnsayableError("a condition that is never true")
    return _strict(simple, space)


def _strict(node: Expression, space: Space) -> Expression:
    """When it samples, ConfigSpace takes `!=` as true of an inactive parent. Other tests avoid that."""
    if node.op in ("and", "or"):
        return Expression.of(node.op, *(_strict(arg, space) for arg in node.args))
    if node.op == "!=" and space.parents[space.index[node.names()[0]]]:
        return simplified(node, space, ("==", "<", ">", "in"))
    return node


def _clause(node: Expression, space: Space) -> Expression:
    if node.op in ("and", "or") and any(len(test.names()) > 1 for test in node.args):
        parts = [_clause(arg, space) for arg in node.args]
        return (
            Expression(op="or")
            if node.op == "and" and Expression(op="or") in parts
            else Expression.of(node.op, *parts)
        )
    relation = node.op in _RELATIONS and all(arg.op == "parameter" for arg in node.args)
    if relation and (node.op == "==" or all(space.numeric[space.index[name]] for name in node.names())):
        return node
    return simplified(node, space, list(_CLAUSES))


def _hyperparameter(parameter: Parameter, default: Value) -> Any:
    import ConfigSpace

    name = parameter.name
    if parameter.kind == "categorical":
        return ConfigSpace.CategoricalHyperparameter(name, parameter.values, default_value=default)
    if parameter.kind == "ordinal":
        return ConfigSpace.OrdinalHyperparameter(name, parameter.values, default_value=default)
    if parameter.lower == parameter.upper:
        return ConfigSpace.OrdinalHyperparameter(name, [default])
    make: Any = ConfigSpace.Integer if parameter.kind == "integer" else ConfigSpace.Float
    return make(name, (parameter.lower, parameter.upper), default=default, log=parameter.log)


def _built(node: Expression, made: dict[str, Any], child: Any) -> Any:
    """A condition on `child`, or without one a forbidden clause."""
    from ConfigSpace import conditions, forbidden

    if node.op in _RELATIONS and node.args[1].op == "parameter":
        return getattr(forbidden, _RELATIONS[node.op])(*(made[str(arg.value)] for arg in node.args))
    make = (
        getattr(forbidden, _CLAUSES[node.op]) if child is None else getattr(conditions, _CONDITIONS[node.op])
    )
    if node.op in ("and", "or"):
        return make(*(_built(arg, made, child) for arg in node.args))
    operand = [arg.value for arg in node.args[1:]] if node.op == "in" else node.args[1].value
    return make(*([] if child is None else [child]), made[str(node.args[0].value)], operand)
