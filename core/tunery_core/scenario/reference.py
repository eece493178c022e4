"""Rewrites the tables of keys in the manual: python -m tunery_core.scenario.reference docs/scenario.md"""

import json
import re
import sys
from pathlib import Path

from pydantic.fields import FieldInfo

from tunery_core.scenario import keys

_TABLE = re.compile(r"(<!-- keys: (\w+) -->\n)(?:\|.*\n)*")


def with_current_tables(page: str) -> str:
    return _TABLE.sub(lambda match: match[1] + _table(getattr(keys, match[2])), page)


def _table(model: type[keys.Keys]) -> str:
    own = {name: field for name, field in model.model_fields.items() if name in model.__annotations__}
    rows = [f"| `{name}` | {_default(field)} | {field.description} |\n" for name, field in own.items()]
    return "| key | default | meaning |\n|---|---|---|\n" + "".join(rows)


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default in (None, "", [], {}):
        return ""
    return f"`{field.default if isinstance(field.default, str) else json.dumps(field.default)}`"


if __name__ == "__main__":
    page = Path(sys.argv[1])
    page.write_text(with_current_tables(page.read_text()))
