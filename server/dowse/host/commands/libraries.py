"""Finding installed libraries, adding docs that no package ships, and opening either for a question."""

import contextlib
import os
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from dowse.api import limits, operations
from dowse.api.arguments import AddLibrary, InFolder, QueryDocs, RemoveLibrary, ResolveLibrary
from dowse.api.replies import DocsReply, Reply
from dowse.api.results import LibraryInfo
from dowse.core.errors import DowseError
from dowse.core.text import counted
from dowse.host.commands import performs
from dowse.host.querying import run_query
from dowse.host.request import EDIT_SECONDS, Request
from dowse.host.state import Handle
from dowse.index.folder import IndexFolder
from dowse.query.context import QueryContext
from dowse.query.docs import answers
from dowse.query.search.query import read_query
from dowse.sources.access import Target
from dowse.sources.libraries import added, naming
from dowse.sources.libraries.inventory import installed
from dowse.sources.libraries.library import Library, Project
from dowse.sources.masking import mask
from dowse.sources.scope import EVERYTHING

_MOST_LISTED = 2_000


def _project(request: Request, root: Path, folders: Collection[str]) -> Project:
    named = [*request.host.published.settings.libraries.environments, *request.access.identity.environments]
    seen = named if request.access.identity.sees_environments else []
    return Project(root, folders, [Path(folder).expanduser() for folder in seen], request.variables)


def _installed(request: Request, path: str) -> dict[Library, Path]:
    """What the client's folders use, each with the root of a workspace that does."""
    found: dict[Library, Path] = {}
    for target in request.resolve(path):
        seconds = request.patience_left() if request.options.patience else limits.QUERY_SECONDS
        request.wait(handle := request.open(target.root), lambda status: status.tree, seconds)
        request.take_in(handle, set(), 0.1)
        if (tree := handle.status.tree) is None:
            raise DowseError(handle.status.index.error or "The workspace's folders are still being listed. Ask again.")
        # Dependencies are often installed above the folder that uses them.
        within = target.scope.within
        folders = [
            folder
            for folder in tree.folders
            if not folder or target.scope.holds(folder) or any(part.startswith(f"{folder}/") for part in within)
        ]
        inventory = installed(_project(request, target.root, folders))
        request.notes += inventory.notes
        known = {library.id for library in found}
        reachable = (_as_reachable(library, target, tree.folders) for library in inventory.libraries)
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


def is_used(request: Request, library_id: str, root: Path) -> bool:
    if not root.is_dir():
        return False
    libraries = installed(_project(request, root, request.host.gate_of(root).scan().folders)).libraries
    return any(each.id == library_id for library in libraries for each in (library, *library.companions))


@contextlib.contextmanager
def _explained(request: Request) -> Iterator[None]:
    """Adds the notes to an error, since they may say why a library is missing."""
    try:
        yield
    except DowseError as error:
        raise DowseError(" ".join(dict.fromkeys([str(error), *request.notes]))) from None


@performs(operations.RESOLVE_LIBRARY_ID)
def resolve_library_id(request: Request, arguments: ResolveLibrary) -> Reply[LibraryInfo]:
    available = list(_installed(request, arguments.path))
    with _explained(request):
        return _listing(request, naming.matching(available, arguments.library_name))


@performs(operations.LIBRARIES)
def list_libraries(request: Request, arguments: InFolder) -> Reply[LibraryInfo]:
    libraries = sorted(_installed(request, arguments.path), key=lambda each: (not each.is_direct, each.id.lower()))
    if len(libraries) > _MOST_LISTED:
        request.notes.append(f"Only the first {_MOST_LISTED:,} libraries are listed.")
    return _listing(request, libraries[:_MOST_LISTED])


def _listing(request: Request, libraries: list[Library]) -> Reply[LibraryInfo]:
    # How far the workspace's own index is has no bearing on what is installed, so its notes are left out.
    return Reply(results=list(map(_info, libraries)), index=request.host.status_of(request.targets[0].root).index)


def _info(library: Library, files: int | None = None) -> LibraryInfo:
    return LibraryInfo(
        id=library.id,
        name=library.name,
        version=library.version,
        ecosystem=library.ecosystem,
        summary=mask("", library.summary).text,
        direct=library.is_direct,
        used_by=list(library.users),
        files=files,
    )


@performs(operations.QUERY_DOCS)
def query_docs(request: Request, arguments: QueryDocs) -> DocsReply:
    available = _installed(request, arguments.path)
    with _explained(request):
        library, others = naming.choose(list(available), arguments.library_id)
    if others:
        request.notes.append(
            f"{counted(len(others), 'other')} installed would fit too; resolve-library-id lists their ids."
        )
    parts = [library, *library.companions]
    opened = {_open(request, each, available[library]): Target(each.folder, EVERYTHING, EVERYTHING) for each in parts}

    def answer(context: QueryContext) -> DocsReply:
        views, max_tokens = context.workspaces, context.clamp("maxTokens", arguments.max_tokens, limits.REPLY_TOKENS)
        results, related = answers.answer(dict(zip(parts, views, strict=True)), read_query(arguments.query), max_tokens)
        context.workspaces = views[:1]
        return DocsReply(results=results, library=_info(library), related=related)

    return run_query(request, opened, answer, uses_meaning=True)


def _open(request: Request, library: Library, user: Path) -> Handle:
    stored = IndexFolder.of(library.id).manifest()
    handle = request.host.ask(lambda state: state.open_library(library, stored, user))
    if handle.status.index.keyword == "ready":
        request.catch_up(handle, EDIT_SECONDS)
    return handle


@performs(operations.ADD_LIBRARY)
def add_library(request: Request, arguments: AddLibrary) -> Reply[LibraryInfo]:
    library, files, skipped = added.add(arguments.name, request.access.locate(arguments.folder), arguments.version)
    if skipped:
        request.notes.append(
            f"Left out: {counted(skipped, 'file')} that may not be indexed, such as links or huge ones."
        )
    return Reply(results=[_info(library, files)])


@performs(operations.REMOVE_LIBRARY)
def remove_library(request: Request, arguments: RemoveLibrary) -> Reply[LibraryInfo]:
    removed = added.remove(arguments.name, arguments.version)
    for library in removed:
        request.unload(library.id, remove=True)
    return Reply(results=list(map(_info, removed)))
