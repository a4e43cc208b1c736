"""Search by meaning, by name and by likeness. `search_code` is the whole path of one query."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from dowse.api import limits
from dowse.api.arguments import FindSimilar, FindSymbol, Json, Search
from dowse.core.cells import is_notebook
from dowse.core.errors import DowseError
from dowse.daemon.call import Call
from dowse.daemon.probes import Probes
from dowse.host.workspace import Workspace
from dowse.query.search import similar
from dowse.query.search.query import read_query
from dowse.query.search.ranking import rank
from dowse.query.search.results import Finding, Reader
from dowse.query.search.retrieval import Retrieval
from dowse.query.search.snippets import needles
from dowse.query.search.symbols import find_symbols
from dowse.sources.access import Target

# What was typed a moment ago is embedded before the search, if it is this little.
_FRESH_TEXTS = 3


def search_code(call: Call, arguments: Search) -> Json:
    query, limit = read_query(arguments.query), call.clamp("limit", arguments.limit, limits.SEARCH_RESULTS)
    endings = tuple(_ending(extension) for extension in arguments.extension_filter)
    workspaces = call.prepare(call.aim(arguments.path), uses_meaning=True)
    probes = Probes(call, query)

    def search(target: Target, workspace: Workspace, reader: Reader) -> list[Finding]:
        call.engine.embedder.embed_buffers(workspace, reader.snapshot, _FRESH_TEXTS, in_part=False)
        probe = probes.of(workspace, reader.snapshot)
        evidence = Retrieval(reader.snapshot, replace(target.scope, endings=endings), query, limit).evidence(probe)
        return reader.hits(rank(evidence, query, limit, call.options.explain)) if evidence else []

    findings = _across(call, workspaces, search, limit)
    return call.reply(call.results(findings, needles(query.words), arguments.max_tokens))


def find_symbol(call: Call, arguments: FindSymbol) -> Json:
    limit = call.clamp("limit", arguments.limit, limits.SEARCH_RESULTS)

    def search(target: Target, _: Workspace, reader: Reader) -> list[Finding]:
        return reader.symbols(find_symbols(reader.snapshot, target.scope, arguments.name, limit))

    findings = _across(call, call.prepare(call.aim(arguments.path)), search, limit)
    return call.reply(call.results(findings, [], limits.DEFAULT_REPLY_TOKENS))


def find_similar(call: Call, arguments: FindSimilar) -> Json:
    limit = call.clamp("limit", arguments.limit, limits.SEARCH_RESULTS)
    target, path = call.access.file_in(call.aim(arguments.path), arguments.file)
    call.targets = [target]
    if is_notebook(path):
        raise DowseError("Similar code cannot be found from a notebook: search for the cell's code instead.")

    def search(target: Target, workspace: Workspace, reader: Reader) -> list[Finding]:
        place = reader.snapshot.find(path)
        if place is None or (chunk := place.segment.chunk_at(place.file, arguments.line)) is None:
            cause = "is not indexed yet" if not workspace.keyword_ready else "has no indexed code"
            raise DowseError(f"The file {arguments.file} {cause}; `dowse files --why` gives the reason.")
        if (text := reader.text(place)) is None:
            return []
        if arguments.line > text.count("\n") + 1:
            raise DowseError(f"The file {arguments.file} has no line {arguments.line}.")
        if place.segment.chunks["secret"][chunk]:
            raise DowseError("The code at that line is withheld, since it holds a likely secret.")
        return reader.hits(similar.find_similar(reader.snapshot, target.scope, place, chunk, text, limit))

    findings = _across(call, call.prepare(call.targets, uses_meaning=True), search, limit)
    return call.reply(call.results(findings, [], limits.DEFAULT_REPLY_TOKENS))


def _ending(extension: str) -> str:
    if not (name := extension.strip().lstrip("*").lstrip(".").lower()) or "/" in name:
        raise DowseError("Bad extensionFilter: each entry must be a file ending, such as .py.")
    return f".{name}"


def _across(
    call: Call, workspaces: list[Workspace], search: Callable[[Target, Workspace, Reader], list[Finding]], limit: int
) -> list[Finding]:
    findings = []
    for target, workspace in zip(call.targets, workspaces, strict=True):
        for finding in call.read(workspace, partial(search, target, workspace)):
            if len(workspaces) > 1:
                finding.result["root"] = str(target.root)
            findings.append(finding)
    if len(workspaces) > 1:
        findings.sort(key=lambda finding: -finding.strength)
    return findings[:limit]
