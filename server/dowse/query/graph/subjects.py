"""Which definition a user means by a name or a qualified name."""

from dowse.core.errors import DowseError
from dowse.core.text import visible_line
from dowse.query.graph.calls import CallGraph
from dowse.query.graph.files import Definition
from dowse.query.search.query import dotted
from dowse.query.search.symbols import find_symbols, named
from dowse.sources.scope import Scope

_NEAR_NAMES = 5


def by_name(graph: CallGraph, scope: Scope, name: str) -> list[Definition]:
    """Never empty. The signatures of one function count once."""
    wanted, snapshot = dotted(name), graph.files.snapshot
    found = [graph.files.definition(symbol) for symbol in named(snapshot, scope, wanted) if symbol.kind != "heading"]
    fitting = [each for each in found if f".{each.name}".endswith(f".{wanted}")]
    fitting = fitting or [each for each in found if _with_module(each).endswith(f".{wanted}")]
    # A class is meant rather than its constructors, which share its name in some languages.
    fitting = [each for each in fitting if not f".{each.owner}".endswith(f".{each.short}")] or fitting
    if not fitting:
        near = dict.fromkeys(symbol.name[:80] for symbol in find_symbols(snapshot, scope, name, 4 * _NEAR_NAMES))
        offer = f" Near names: {', '.join(list(near)[:_NEAR_NAMES])}." if near else ""
        raise DowseError(visible_line(f"No symbol is named {name[:200]}.{offer}"))
    return list({(each.file, each.name, each.file.dialect.overloads and each.row): each for each in fitting}.values())


def _with_module(definition: Definition) -> str:
    return f".{definition.file.path.rpartition('.')[0].replace('/', '.')}.{definition.name}"
