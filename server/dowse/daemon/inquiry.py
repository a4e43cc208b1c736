"""What the handlers of the call graph share: a graph on one snapshot, and the definition that an argument names."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from dowse.api.arguments import Json
from dowse.core.errors import DowseError
from dowse.daemon.call import Call
from dowse.host.workspace import Workspace
from dowse.query.graph import subjects
from dowse.query.graph.calls import CallGraph
from dowse.query.graph.files import Definition, File
from dowse.query.graph.results import brief
from dowse.query.search.results import Reader
from dowse.sources.access import Target

_FILE_AND_LINE = re.compile(r"(.*[^:]):(\d{1,9})")
_MOST_CANDIDATES = 50

Answer = TypeVar("Answer")


class UnknownError(DowseError):
    """Not in this workspace, though it may be in another of the client's."""


class AmbiguousError(Exception):
    def __init__(self, definitions: list[Definition]) -> None:
        self.definitions = definitions


@dataclass
class Inquiry:
    call: Call
    target: Target
    workspace: Workspace
    reader: Reader
    graph: CallGraph

    def file(self, name: str) -> File:
        target, path = self.call.access.file_in(self.call.targets, name)
        if target.root != self.target.root or (file := self.graph.files.at(path)) is None:
            raise UnknownError(f"The file {name} is not indexed; `dowse files --why` gives the reason.")
        self.reader.text(file.place)
        return file

    def definition(self, symbol: str) -> Definition:
        """The one that a name, a qualified name or FILE:LINE stands for."""
        if place := _FILE_AND_LINE.fullmatch(symbol.strip()):
            around = self.file(place[1]).around(line := int(place[2]))
            if not around:
                raise UnknownError(f"No definition holds line {line} of {place[1]}.")
            return next((each for each in around if each.name_line == line), around[0])
        try:
            found = subjects.by_name(self.graph, self.target.scope, symbol)
        except DowseError as error:
            raise UnknownError(str(error)) from None
        if len(found) > 1:
            raise AmbiguousError(found)
        self.reader.text(found[0].file.place)
        return found[0]


def inquire(call: Call, path: str, answer: Callable[[Inquiry], Json]) -> Json:
    """A reply with the keys of `answer`, from the first of the client's workspaces that knows what is asked about.

    `answer` runs again if a file that it read has moved on. A name that fits several definitions gives `candidates`.
    """
    failure, facts = None, call.engine.facts
    for target, workspace in zip(call.aim(path), call.prepare(call.targets), strict=True):

        def attempt(reader: Reader, target: Target = target, workspace: Workspace = workspace) -> Json:
            check, snapshot = call.ticket.check, reader.snapshot
            graph = CallGraph(snapshot, lambda places: facts.facts(snapshot, places, check), check)
            return answer(Inquiry(call, target, workspace, reader, graph))

        try:
            found = call.read(workspace, attempt)
        except UnknownError as error:
            failure = failure or error
            continue
        except AmbiguousError as error:
            count = len(error.definitions)
            call.notes.append(f"The name fits {count} definitions: give a qualified name or FILE:LINE.")
            found = {"candidates": [brief(each) for each in error.definitions[:_MOST_CANDIDATES]]}
        facts.warm(workspace)
        call.targets = [target]
        return call.reply(**found)
    raise failure or DowseError("There is no workspace to ask.")
