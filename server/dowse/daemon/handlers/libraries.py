"""Finding installed libraries, and answering from their docs."""

import contextlib
import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from dowse.api import limits
from dowse.api.arguments import InFolder, Json, QueryDocs, ResolveLibrary
from dowse.core.errors import DowseError
from dowse.core.text import counted
from dowse.daemon.call import Call
from dowse.host import status
from dowse.query.docs.answers import DocPassage, compose, passages
from dowse.query.graph.calls import CallGraph
from dowse.query.search.query import read_query
from dowse.query.search.results import Reader
from dowse.sources.access import Target
from dowse.sources.gate import Gate
from dowse.sources.libraries import naming
from dowse.sources.libraries.inventory import installed
from dowse.sources.libraries.library import Library, Project
from dowse.sources.secrets import secret_lines

_MOST_LISTED = 2_000


def _environments(call: Call) -> list[Path]:
    if not call.access.identity.sees_environments:
        return []
    named = [*call.engine.settings.current().libraries.environments, *call.access.identity.environments]
    return [Path(folder).expanduser() for folder in named]


def _installed(call: Call, path: str) -> dict[Library, Path]:
    """What the client's folders use, each with the root of a workspace that does."""
    found: dict[Library, Path] = {}
    for target in call.aim(path):
        workspace = call.engine.open(target.root)
        call.wait(workspace, partial(getattr, workspace.survey, "folders"), limits.QUERY_SECONDS)
        call.catch_up(workspace, 0.1)
        # Dependencies are often installed above the folder that uses them.
        within = target.scope.within
        folders = [
            folder
            for folder in workspace.survey.folders
            if not folder or target.scope.holds(folder) or any(part.startswith(f"{folder}/") for part in within)
        ]
        inventory = installed(Project(target.root, folders, _environments(call)))
        call.notes += inventory.notes
        known = {library.id for library in found}
        reachable = (_as_reachable(library, target, workspace.survey.folders) for library in inventory.libraries)
        found |= {library: target.root for library in reachable if library and library.id not in known}
    return found


def _as_reachable(library: Library, target: Target, admitted: frozenset[str]) -> Library | None:
    """A package that is part of the workspace's own source is seen only as the workspace itself is."""
    path = str(library.folder).removeprefix(f"{target.root}{os.sep}").replace(os.sep, "/")
    if library.parts or path not in admitted or "vendor" in path.split("/"):
        return library
    if not target.allowed.holds(path):
        return None
    return replace(library, folder=target.root, parts=(path,), entry=f"{path}/{library.entry}", is_own=True)


def is_used(call: Call, library_id: str, root: Path) -> bool:
    if not root.is_dir():
        return False
    libraries = installed(Project(root, Gate(root).scan().folders, _environments(call))).libraries
    return any(each.id == library_id for library in libraries for each in (library, *library.companions))


@contextlib.contextmanager
def _explained(call: Call) -> Iterator[None]:
    """An error carries no notes, and these may say why a library is missing."""
    try:
        yield
    except DowseError as error:
        raise DowseError(" ".join(dict.fromkeys([str(error), *call.notes]))) from None


def resolve_library_id(call: Call, arguments: ResolveLibrary) -> Json:
    available = list(_installed(call, arguments.path))
    with _explained(call):
        return _listing(call, naming.matching(available, arguments.library_name))


def list_libraries(call: Call, arguments: InFolder) -> Json:
    libraries = sorted(_installed(call, arguments.path), key=lambda each: (not each.is_direct, each.id.lower()))
    if len(libraries) > _MOST_LISTED:
        call.notes.append(f"Only the first {_MOST_LISTED:,} libraries are listed.")
    return _listing(call, libraries[:_MOST_LISTED])


def _listing(call: Call, libraries: list[Library]) -> Json:
    # How far the workspace's own index is has no bearing on what is installed.
    return call.reply(list(map(describe, libraries)), about=call.engine.index_of(call.targets[0].root))


def describe(library: Library) -> Json:
    facts = {key: getattr(library, key) for key in ("id", "name", "version", "ecosystem")}
    summary = "" if secret_lines(library.summary) else library.summary
    return facts | {"summary": summary, "direct": library.is_direct, "used_by": list(library.users)}


def query_docs(call: Call, arguments: QueryDocs) -> Json:
    query, max_tokens = read_query(arguments.query), call.clamp("maxTokens", arguments.max_tokens, limits.REPLY_TOKENS)
    available = _installed(call, arguments.path)
    with _explained(call):
        library, others = naming.choose(list(available), arguments.library_id)
    if others:
        call.notes.append(
            f"{counted(len(others), 'other')} installed would fit too; resolve-library-id lists their ids."
        )
    opened = {each: call.engine.libraries.open(each, available[library]) for each in (library, *library.companions)}
    call.await_layers(list(opened.values()), uses_meaning=True)
    probe = call.engine.embedder.models.probe(query.gist)

    def search(each: Library, reader: Reader) -> list[DocPassage]:
        check, snapshot = call.ticket.check, reader.snapshot
        graph = CallGraph(snapshot, lambda places: call.engine.facts.facts(snapshot, places, check), check)
        return passages(each, reader, graph, query, probe)

    found = [it for each, workspace in opened.items() for it in call.read(workspace, partial(search, each))]
    index = status.live(opened[library], call.engine.embedder) | {"library": library.id}
    call.notes += status.notes(opened[library], call.engine.embedder, index)
    results, related = compose(found, query, max_tokens)
    return call.reply(results, about=index, library=describe(library), related=related)
