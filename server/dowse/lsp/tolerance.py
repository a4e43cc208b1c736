"""Taking messages from clients that are newer than lsprotocol, which refuses whatever it does not know."""

import enum
from typing import Any

import cattrs
from lsprotocol import types
from pygls.protocol import default_converter

from dowse.api.arguments import Json

# Every capability that Dowse reads, with its type. One that is not listed here never reaches a handler.
_CAPABILITIES: Json = {
    "general": {"positionEncodings": list},
    "window": {"workDoneProgress": bool},
    "textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": bool}},
}


def tolerant_converter() -> cattrs.Converter:
    """pygls's converter, but it leaves an unknown enum value as it came, as the protocol asks."""
    converter: cattrs.Converter = default_converter()  # type: ignore[no-untyped-call]
    # A hook for their base class would lose to those for `str` and `int`, from which they also inherit.
    for kind in vars(types).values():
        if isinstance(kind, enum.EnumType):
            converter.register_structure_hook(kind, _member_or_value)
    return converter


def _member_or_value(value: object, kind: type[enum.Enum]) -> Any:
    try:
        return kind(value)
    except ValueError:
        return value


def with_known_capabilities(params: object) -> object:
    """The parameters of `initialize`, less the capabilities that Dowse has no use for or cannot read."""
    if not isinstance(params, dict):
        return params
    capabilities = _picked(params.get("capabilities"), _CAPABILITIES)
    if encodings := capabilities.get("general", {}).get("positionEncodings"):
        encodings[:] = [encoding for encoding in encodings if isinstance(encoding, str)]
    return params | {"capabilities": capabilities}


def _picked(given: object, wanted: Json) -> Json:
    picked: Json = {}
    for name, shape in wanted.items():
        value = given.get(name) if isinstance(given, dict) else None
        if isinstance(shape, dict):
            picked[name] = _picked(value, shape)
        elif isinstance(value, shape):
            picked[name] = value
    return picked
