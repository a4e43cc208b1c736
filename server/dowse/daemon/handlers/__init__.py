"""The handler of each operation in `core.operations`."""

from collections.abc import Callable
from typing import Any

from dowse.api.arguments import Json
from dowse.daemon.call import Call
from dowse.daemon.handlers import (
    added_docs,
    debugging,
    health,
    impact,
    indexing,
    libraries,
    navigating,
    searching,
    team,
    tracing,
)

HANDLERS: dict[str, Callable[[Call, Any], Json]] = {
    "search_code": searching.search_code,
    "find_symbol": searching.find_symbol,
    "find_similar": searching.find_similar,
    "trace_calls": tracing.trace_calls,
    "analyze_impact": impact.analyze_impact,
    "get_context": impact.get_context,
    "outline": navigating.outline,
    "definitions_at": navigating.definitions_at,
    "calls_at": navigating.calls_at,
    "debug_context": debugging.debug_context,
    "resolve-library-id": libraries.resolve_library_id,
    "query-docs": libraries.query_docs,
    "libraries": libraries.list_libraries,
    "add_library": added_docs.add_library,
    "remove_library": added_docs.remove_library,
    "index_codebase": indexing.index_codebase,
    "get_indexing_status": indexing.get_status,
    "clear_index": indexing.clear_index,
    "index": indexing.index,
    "follow": indexing.follow,
    "files": indexing.files,
    "list": indexing.list_workspaces,
    "prune": indexing.prune,
    "pause": indexing.pause,
    "resume": indexing.resume,
    "team_push": team.push,
    "team_status": team.status,
    "team_compact": team.compact,
    "diagnose": health.diagnose,
}
