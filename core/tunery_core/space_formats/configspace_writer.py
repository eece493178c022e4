"""Writing a space as ConfigSpace's objects and files."""

from typing import Any

lazy import ConfigSpace
lazy from ConfigSpace import conditions, forbidden
lazy from ConfigSpace.read_and_write import dictionary

from tunery_core.errors import InputError
from tunery_core.space import Space
from tunery_core.space_formats.configspace import CLAUSES, CONDITIONS, RELATIONS, library_errors
from tunery_core.space_formats.losses import Losses, require_fixed_bounds
from tunery_core.space_formats.simple_logic import CONDITION_TESTS, UnsayableError, simplified
from tunery_proto.base import Value
from tunery_proto.space import Expression, Parameter, SpaceSpec

DEEPEST_CHAIN = 12


def to_configspace(spec: SpaceSpec) -> Any:
    """A `ConfigurationSpace` with the same configurations. Raises InputError if there is none."""
    space, depths = Space(spec), dict[int, int]()
    for index in space.order:
        depths[index] = max((depths[parent] + 1 for parent in space.parents[index]), default=0)
        if depths[index] > DEEPEST_CHAIN:
            raise InputError(
                f"'{space.names[index]}' lies more than {DEEPEST_CHAIN} conditions deep",
                "ConfigSpace needs twice the time for each level. Use the plain values, as in Result.best.",
            )
    parts = _parts(space, Losses("ConfigSpace"))
    with library_errors("ConfigSpace refuses the space"):
        result = ConfigSpace.ConfigurationSpace()
        result.add(*parts.values())
    return result


def configspace_document(space: Space, losses: Losses) -> dict[str, Any]:
    """Encodes item by item: building a `ConfigurationSpace` takes minutes on a deep chain of conditions."""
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
    with library_errors("ConfigSpace refuses the space"):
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
    relation = node.op in RELATIONS and all(arg.op == "parameter" for arg in node.args)
    if relation and all(space.numeric[space.index[name]] for name in node.names()):
        return node
    return simplified(node, space, list(CLAUSES))


def _hyperparameter(parameter: Parameter, default: Value) -> Any:
    name = parameter.name
    if parameter.kind == "categorical":
        weights = parameter.weights or None
        return ConfigSpace.CategoricalHyperparameter(name, parameter.values, default, weights=weights)
    if parameter.kind == "ordinal":
        return ConfigSpace.OrdinalHyperparameter(name, parameter.values, default_value=default)
    if parameter.lower == parameter.upper:
        return ConfigSpace.OrdinalHyperparameter(name, [default])
    make: Any = ConfigSpace.Integer if parameter.kind == "integer" else ConfigSpace.Float
    return make(name, (parameter.lower, parameter.upper), default=default, log=parameter.log)


def _built(node: Expression, made: dict[str, Any], child: Any) -> Any:
    """A condition on `child`, or without one a forbidden clause."""
    if node.op in RELATIONS and node.args[1].op == "parameter":
        return getattr(forbidden, RELATIONS[node.op])(*(made[str(arg.value)] for arg in node.args))
    make = getattr(forbidden, CLAUSES[node.op]) if child is None else getattr(conditions, CONDITIONS[node.op])
    if node.op in ("and", "or"):
        return make(*(_built(arg, made, child) for arg in node.args))
    operand = [arg.value for arg in node.args[1:]] if node.op == "in" else node.args[1].value
    return make(*([] if child is None else [child]), made[str(node.args[0].value)], operand)
