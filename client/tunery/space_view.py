"""A space as `tunery space` shows it."""

import math
import sys
from typing import Any

from tunery_core.space import Space
from tunery_core.space_formats.printing import Printer
from tunery_proto.space import Parameter

_WIDEST_COLUMN = 44


def summary(space: Space) -> dict[str, Any]:
    return {
        "parameters": len(space.names),
        "conditional": sum(parameter.condition is not None for parameter in space.parameters),
        "forbidden": len(space.spec.forbidden),
        "default": space.values(space.default),
        "has_default": space.has_default,
        "tree_shaped": space.tree_shaped,
        "size": space.size if space.size < sys.float_info.max else None,
        "size_is_exact": space.size_is_exact,
    }


def describe(space: Space) -> str:
    defaults, printer = space.values(space.full_default), Printer()
    rows = [("name", "type", "values", "default" if space.has_default else "start", "active when")]
    for parameter in space.parameters:
        name, kind = parameter.name, parameter.kind + ", log" * parameter.log
        condition = printer.text(parameter.condition) if parameter.condition else ""
        rows.append((name, kind, _domain(parameter, printer), str(defaults[name]), condition))
    widths = [min(max(map(len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]
    if space.spec.forbidden:
        lines += ["", "forbidden", *(f"  {printer.text(clause)}" for clause in space.spec.forbidden)]
    return "\n".join([*lines, "", *_remarks(space)])


def _domain(parameter: Parameter, printer: Printer) -> str:
    if not parameter.numeric:
        return ", ".join(str(value).strip() or f'"{value}"' for value in parameter.values)
    ends = ((parameter.at_least, parameter.lower), (parameter.at_most, parameter.upper))
    return " to ".join(printer.text(bound) if bound else str(fixed) for bound, fixed in ends)


def _remarks(space: Space) -> list[str]:
    counts = summary(space)
    remarks = [
        ", ".join(f"{key}: {counts[key]:,}" for key in ("parameters", "conditional", "forbidden")),
        f"configurations: {_size(space)}",
        f"tree-shaped: {_shape(space)}",
    ]
    if not space.has_default:
        remarks.append("default: none, so tuning starts near the middle and claims no speed-up over it")
    return remarks


def _size(space: Space) -> str:
    if space.size_is_exact:
        return f"{space.size:,.0f}"
    if math.isinf(space.size):
        return "unlimited (it has real parameters)"
    return f"at most {space.size:.3g}" if space.size < sys.float_info.max else "too many to count"


def _shape(space: Space) -> str:
    for name, parents in zip(space.names, space.parents, strict=True):
        if len(parents) > 1:
            return f"no ({name} depends on {' and '.join(space.names[parent] for parent in parents)})"
    return "yes"
