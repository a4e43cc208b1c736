"""The tool list, derived from the operations."""

from typing import Any

import msgspec
from mcp import types

from dowse.api.arguments import Json
from dowse.api.operations import OPERATIONS, Operation
from dowse.core.settings import SettingsFile

TOOLS = {name: operation for name, operation in OPERATIONS.items() if operation.description}

# Every word of a schema costs the model context, and the daemon enforces the rest anyway.
_SHOWN_KEYWORDS = ("type", "description", "enum", "minimum", "maximum", "default", "required")


def listing(read_only: bool) -> list[types.Tool]:
    sends_text = SettingsFile().current().embedding.sends_text
    return [_tool(operation, sends_text) for operation in TOOLS.values() if not (read_only and operation.writes)]


def _tool(operation: Operation[Any, Any], sends_text: bool) -> types.Tool:
    schema = msgspec.json.schema(operation.arguments)
    return types.Tool(
        name=operation.name,
        description=operation.description,
        input_schema=_compact(schema, schema["$defs"]),
        annotations=types.ToolAnnotations(
            read_only_hint=not operation.writes, destructive_hint=operation.writes, open_world_hint=sends_text
        ),
    )


def _compact(schema: Json, definitions: Json) -> Json:
    """The schema with no references or unions, which some models reject."""
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | schema
    if "anyOf" in schema:
        # The only union that arguments may use is `X | None`, and leaving one out says the same as null.
        [plain] = [choice for choice in schema["anyOf"] if choice.get("type") != "null"]
        return _compact(plain | {key: value for key, value in schema.items() if key != "anyOf"}, definitions)
    compact = {key: schema[key] for key in _SHOWN_KEYWORDS if schema.get(key) not in (None, "", [])}
    if "enum" in compact:
        compact.setdefault("type", "string")
    if "items" in schema:
        compact["items"] = _compact(schema["items"], definitions)
    if "properties" in schema:
        compact["properties"] = {name: _compact(part, definitions) for name, part in schema["properties"].items()}
    return compact
