"""Reads a file's `Facts` with its language's query in `queries/occurrences/`. It runs in a worker process.

The captures that such a query may use, each with those that may go with it:

    @call      the called name            @receiver, @arguments (the list, where overloads go by count)
               @link for @receiver, in a flat chain; @call.unbound, if it is a call only where no variable has the name
               @typed (that list again, where they go by type too; a @function has it for its parameters)
               @passed, if it is only handed on to be called; @itself, if a smart pointer may have the method
    @macro     a macro that is called, where macros have names of their own
    @tokens    a macro's arguments, left as bare tokens
    @not.call  a node that holds no calls, though it seems to
    @scope     a function or block, whose bindings are not seen outside it; @scope.end, if it runs on to a sibling
    @bind      a variable or parameter    @type, @value, @each (what it runs over), or @from or @from.type (the
               value or type that has it as a member)
               @key (that member's name, if it is another)
               @declaration, if the name is seen only after that node; @parameter, if it is not seen within that one
    @global    a name whose bindings in this scope are the file's
    @keyed     a literal, a pattern or a tag whose keys name members, as `keys.py` reads them
    @unpacked  a pattern whose names get the results of its @from by their places; a @bind must take them too
    @hoisted   a function's or a type's name, which is bound around its @declaration
    @var       a variable that is seen in the whole of its @scope.function, and with @let, one that may be given
               its @value later by an @assigned name
    @entry     a member that is given a @value, with the @owner that gets it
    @member    the key of a function in a literal
    @default   a value that is exported as the whole file
    @loaded    the import that a function is there to return
    @generic   a type parameter           @type (its bounds)
    @field     a field of the type        @type or @value
    @function  a function's name          @returns, @parameters
    @property  the name of a function that runs when it is read; its pattern comes after that of @function
    @taker     a function's name, again after @function, with @taken: its parameters, or the type of its only one
    @returned  a value that is returned
    @base      a type inherited from      @owner, if the heir is not the type around it
    @module    what an import names       @imported (a name in it), @alias (the local name), or one of
               @import.all (every name), @import.default, @import.first (bound by its first part), @import.tree
               (`a::{b, c as d}`); with none of these, the module is bound by its last part
    @exported  a name of this file        @alias, or @import.default

Any other occurrence of a name has captures of its own, which `uses.py` lists.

When several patterns capture one name, the first in the file wins.
"""

import re
import time
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import msgspec
from tree_sitter import Node

from dowse.extract import grammars
from dowse.extract.expressions import INDEX, MACRO, MODULE, UNKNOWN, chain_of
from dowse.extract.facts import (
    DEFAULT_EXPORT,
    EVERY_NAME,
    WHOLE_FILE,
    Base,
    Binding,
    Call,
    Facts,
    Function,
    Import,
    Use,
    Way,
    line_of,
)
from dowse.extract.fragments import with_fragments
from dowse.extract.held import Held
from dowse.extract.keys import Keys
from dowse.extract.macros import calls_among
from dowse.extract.marks import read_marks
from dowse.extract.markup import Markup
from dowse.extract.nodes import LONGEST_TYPE, Captures, Nodes
from dowse.extract.outline import source_to_parse
from dowse.extract.records import NAME_BYTES
from dowse.extract.signatures import argument_type, parameter_type, read_signatures
from dowse.extract.uses import read_uses
from dowse.index import occurrences
from dowse.languages.records import Dialect
from dowse.languages.table import parsed_language
from dowse.sources.masking import mask
from dowse.sources.reading import read_text

_SECONDS = 10
_DEEPEST = 300
_MOST_ASSIGNED = 200
_MOST_SPELT_OUT = 100
_PARTS = re.compile(r"[\w$-]+")
_VERSION_SUFFIX = re.compile(r"[./]v\d+$")
_IMPORT_KEYWORDS = re.compile(r"^(?:import|use(?:\s+(?:function|const))?)\s+(?!as\b)")
_TREE_TOKEN = re.compile(r"[\w$]+|[{},*]|=>")


def facts_of_files(root: Path, hashes: dict[str, int]) -> list[bytes | None]:
    """The packed facts of each file, or None for one that no longer has its content hash."""
    sources = ((path, read_text(root, path)) for path in hashes)
    return [facts_of_text(path, it.text) if it and it.content_hash == hashes[path] else None for path, it in sources]


def facts_of_text(path: str, text: str) -> bytes:
    try:
        facts = read_facts(path, text)
    except grammars.OutOfTime:
        return occurrences.FAILED
    imported = (each.name for imports in facts.imports.values() for each in imports)
    return occurrences.pack((*facts.calls, *facts.uses, *facts.imports, *imported), msgspec.msgpack.encode(facts))


def read_facts(path: str, text: str) -> Facts:
    language = parsed_language(path, text)
    if language is None or not language.calls:
        return Facts()
    text = mask(path, text).text
    source, deadline = source_to_parse(language, text), time.thread_time() + _SECONDS
    queries = " ".join(f"occurrences/{stem}" for stem in language.calls.split())
    root = grammars.parse(language, source, deadline)
    matches = grammars.matches(language._replace(depth=_DEEPEST), queries, root, deadline)
    marks, markup = read_marks(language, source, root, deadline).named.values(), None
    if language.has_markup:
        markup = Markup(language.name, source := text.encode(errors="replace") + b"\n")
        code = grammars.parse(language, bytes(markup.code), deadline)
        matches += grammars.matches(language._replace(depth=_DEEPEST), queries, code, deadline)
    matches.sort(key=lambda match: match[0])
    readable, captures = with_fragments(language, text, source, [captures for _, captures in matches])
    nodes = Nodes(readable)
    # Most matches are of a bare name, which says nothing else.
    facts = _Reader(nodes, language.dialect, [each for each in captures if len(each) > 1 or "use" not in each]).facts
    if markup:
        markup.add_bindings(facts)
    for name, uses in read_uses(nodes, captures, facts, marks).items():
        facts.uses.setdefault(name, []).extend(uses)
    if markup:
        markup.add_occurrences(facts, {mark.name for mark in marks})
    read_signatures(nodes, captures, facts)
    return facts


class _Reader:
    """Reads all facts but `uses`."""

    def __init__(self, nodes: Nodes, dialect: Dialect, matches: list[Captures]) -> None:
        self._nodes, self._dialect = nodes, dialect
        scopes = {
            (self._nodes.span(node)[0], self._nodes.span(captures.get("scope.end", [node])[0])[1])
            for captures in matches
            for node in captures.get("scope", ())
        }
        self.facts = Facts(scopes=sorted(scopes, key=lambda scope: (scope[0], -scope[1])))
        self._starts = [start for start, _ in self.facts.scopes]
        self._parents = _parents(self.facts.scopes)
        self._held = Held(nodes, self.facts) if dialect.has_literals else None
        self._functions = {nodes.span(node) for captures in matches for node in captures.get("scope.function", ())}
        self._vars, self._lets = ({nodes.start(it[role][0]) for it in matches if role in it} for role in ("var", "let"))
        self._unpacked = {at: chain for it in matches if "unpacked" in it for at, chain in self._results(it)}
        readers = {
            "hoisted": self._hoisted,
            "assigned": self._assigned,
            "entry": self._entry,
            "member": self._member,
            "default": self._default,
            "loaded": self._loaded,
            "call": self._call,
            "macro": self._macro,
            "tokens": self._tokens,
            "bind": self._bind,
            "generic": self._generic,
            "field": self._field,
            "function": self._function,
            "property": self._property,
            "taker": self._taker,
            "keyed": self._keyed,
            "global": self._global,
            "returned": self._returned,
            "base": self._base,
            "module": self._import,
            "exported": self._export,
        }
        seen = set()
        for captures in matches:
            for role in captures.keys() & readers:
                node = captures[role][0]
                identity = (
                    role,
                    node.start_byte,
                    role == "module" and self._nodes.optional(captures, "alias", "imported"),
                )
                if identity not in seen:
                    seen.add(identity)
                    readers[role](node, captures)
        self._drop_false_calls(matches)

    def _drop_false_calls(self, matches: list[Captures]) -> None:
        spans = sorted(self._nodes.span(node) for captures in matches for node in captures.get("not.call", ()))
        unbound = {self._nodes.span(node)[0] for captures in matches for node in captures.get("call.unbound", ())}
        if not spans and not unbound:
            return
        starts, ends = [start for start, _ in spans], [0, *accumulate((end for _, end in spans), max)]

        def is_call(name: str, at: int) -> bool:
            bindings = self.facts.bindings.get(name, ()) if at in unbound else ()
            return at >= ends[bisect_right(starts, at)] and not any(it.scope[0] <= at < it.scope[1] for it in bindings)

        kept = {name: [call for call in calls if is_call(name, call.at)] for name, calls in self.facts.calls.items()}
        self.facts.calls = {name: calls for name, calls in kept.items() if calls}

    def _scope(self, at: int, is_function: bool = False, outside: tuple[int, int] | None = None) -> tuple[int, int]:
        """The innermost scope around a point, or the innermost that is a function, or is not the one `outside`."""
        number = bisect_right(self._starts, at) - 1
        while number >= 0:
            scope = self.facts.scopes[number]
            if at < scope[1] and scope != outside and (not is_function or scope in self._functions):
                return scope
            number = self._parents[number]
        return WHOLE_FILE

    def _chain(self, node: Node) -> str:
        return self._held.chain(node) if self._held else chain_of(self._nodes.text(node))

    def _results(self, captures: Captures) -> Iterator[tuple[int, str]]:
        """The point and the chain of each part of a pattern. A query for each would be slow on a long one."""
        chain, place = self._chain(captures["from"][0]), 0
        for child in captures["unpacked"][0].children:
            place += child.type == ","
            if child.type == "identifier":
                yield self._nodes.start(child), f"{chain} [{place}]"

    def _binding(self, node: Node, captures: Captures) -> Binding:
        at, key = self._nodes.start(node), captures.get("key", [node])[0]
        value = self._chain(captures["value"][0]) if "value" in captures else self._unpacked.get(at, "")
        if "each" in captures:
            value = f"{chain_of(self._nodes.text(captures['each'][0]))} {INDEX}"
        elif "from" in captures:
            value = f"{self._chain(captures['from'][0])} {self._nodes.text(key)}"
        elif "from.type" in captures and (written := self._spelt_out(captures["from.type"][0], key)):
            return Binding(at, self._scope(at), written)
        elif "from.type" in captures:
            value = f"{chain_of('_ as ' + self._nodes.optional(captures, 'from.type'))} {self._nodes.text(key)}"
        return Binding(at, self._scope(at, at in self._vars), self._nodes.optional(captures, "type"), value)

    def _spelt_out(self, annotation: Node, key: Node) -> str:
        """The type of a key, if the annotation lists its members in place, as `{ user: User }` does."""
        name, listed = self._nodes.text(key), annotation.children[-1]
        for member in listed.named_children[:_MOST_SPELT_OUT] if listed.type == "object_type" else ():
            label, written = member.child_by_field_name("name"), member.child_by_field_name("type")
            if label and written and self._nodes.text(label) == name:
                return self._nodes.text(written, LONGEST_TYPE)
        return ""

    def _call(self, node: Node, captures: Captures) -> None:
        types = tuple(map(argument_type, self._typed(captures)))
        self._add_call(
            node, self._nodes.receiver(captures), _count(captures.get("arguments")), types, "passed" in captures
        )

    def _typed(self, captures: Captures) -> list[str]:
        items = captures["typed"][0].named_children if "typed" in captures else []
        return [self._nodes.text(item, LONGEST_TYPE) for item in items if not item.is_extra]

    def _macro(self, node: Node, _: Captures) -> None:
        self._add_call(node, MACRO)

    def _tokens(self, node: Node, _: Captures) -> None:
        for name, before, is_macro in calls_among(node, self._nodes.source):
            receiver = chain_of(self._nodes.source[before].decode(errors="ignore")) if before else ""
            self._add_call(name, MACRO if is_macro else receiver)

    def _add_call(
        self, node: Node, receiver: str, arguments: int = -1, types: tuple[str, ...] = (), is_passed: bool = False
    ) -> None:
        call = Call(self._nodes.start(node), receiver, arguments, types, is_passed)
        self.facts.calls.setdefault(self._nodes.text(node, NAME_BYTES), []).append(call)

    def _bind(self, node: Node, captures: Captures) -> None:
        binding = self._binding(node, captures)
        if "declaration" in captures:
            scope = self._nodes.span(captures["declaration"][0])[1], binding.scope[1]
            binding = msgspec.structs.replace(binding, scope=scope)
        elif "parameter" in captures:
            binding = msgspec.structs.replace(binding, seen_from=self._nodes.span(captures["parameter"][0])[1])
        self.facts.bindings.setdefault(self._nodes.text(node, NAME_BYTES), []).append(binding)

    def _global(self, node: Node, _: Captures) -> None:
        scope, bindings = self._scope(self._nodes.start(node)), self.facts.bindings.get(self._nodes.text(node), [])
        bindings[:] = [msgspec.structs.replace(it, scope=WHOLE_FILE) if it.scope == scope else it for it in bindings]

    def _keyed(self, node: Node, _: Captures) -> None:
        for name, use in Keys(self._nodes).of(node):
            self.facts.uses.setdefault(name, []).append(use)

    def _generic(self, node: Node, captures: Captures) -> None:
        self.facts.bindings.setdefault(f"<{self._nodes.text(node, NAME_BYTES)}>", []).append(
            self._binding(node, captures)
        )

    def _field(self, node: Node, captures: Captures) -> None:
        self.facts.fields.setdefault(self._nodes.text(node, NAME_BYTES), []).append(self._binding(node, captures))

    def _function(self, node: Node, captures: Captures) -> None:
        parameters = captures.get("parameters")
        is_open = parameters and re.search(r"\.\.\.|=|\bparams\b|\bvararg\b", self._nodes.text(parameters[0]))
        types = tuple(map(parameter_type, self._typed(captures)))
        function = Function(self._nodes.optional(captures, "returns"), -1 if is_open else _count(parameters), types)
        self.facts.functions[node.start_point[0] + 1] = function

    def _property(self, node: Node, _: Captures) -> None:
        function = self.facts.functions.get(line := node.start_point[0] + 1, Function())
        self.facts.functions[line] = msgspec.structs.replace(function, is_property=True)

    def _taker(self, node: Node, captures: Captures) -> None:
        taken = captures["taken"][0]
        parameters = (each.child_by_field_name("type") for each in taken.named_children if not each.is_extra)
        written = [it and it.children[-1] for it in parameters] if taken.type == "formal_parameters" else [taken]
        if any(written):
            takes = tuple(self._nodes.text(each, LONGEST_TYPE) if each else "" for each in written)
            function = self.facts.functions.get(line := node.start_point[0] + 1, Function())
            self.facts.functions[line] = msgspec.structs.replace(function, takes=takes)

    def _returned(self, node: Node, _: Captures) -> None:
        at, value = self._nodes.start(node), self._held.returned(node) if self._held else self._chain(node)
        self.facts.returned.append(Binding(at, self._scope(at, is_function=bool(self._functions)), "", value))

    def _hoisted(self, node: Node, captures: Captures) -> None:
        at = self._nodes.start(node)
        if (scope := self._scope(at, outside=self._nodes.span(captures["declaration"][0]))) != WHOLE_FILE:
            self.facts.bindings.setdefault(self._nodes.text(node, NAME_BYTES), []).append(Binding(at, scope))

    def _assigned(self, node: Node, captures: Captures) -> None:
        at, bindings = self._nodes.start(node), self.facts.bindings.get(self._nodes.text(node, NAME_BYTES), [])
        in_scope = [each for each in bindings[-_MOST_ASSIGNED:] if each.scope[0] <= at < each.scope[1]]
        # A parameter also holds whatever it is given, so an assignment says too little of it.
        if (declared := max(in_scope, key=lambda each: each.scope[0], default=None)) and declared.at in self._lets:
            bindings.append(Binding(at, declared.scope, "", self._chain(captures["value"][0])))

    def _entry(self, node: Node, captures: Captures) -> None:
        if self._held:
            holder = self._nodes.optional(captures, "owner").removeprefix("module.")
            self._held.enter(holder, self._nodes.text(node, NAME_BYTES), node, self._chain(captures["value"][0]))

    def _member(self, node: Node, _: Captures) -> None:
        self.facts.keys.add(self._nodes.start(node))

    def _default(self, node: Node, _: Captures) -> None:
        if not self._held or node.type == "identifier" or node.child_by_field_name("name"):
            return
        if (chain := self._held.chain(node, is_exported=True)).isidentifier():
            self._add_import(DEFAULT_EXPORT, "", chain)
        elif chain != UNKNOWN:
            # It is put before the value, whose first name is a use.
            binding = Binding(self._nodes.start(node) - 1, WHOLE_FILE, "", chain)
            self.facts.bindings.setdefault(DEFAULT_EXPORT, []).append(binding)

    def _loaded(self, node: Node, _: Captures) -> None:
        if (chain := self._chain(node)).startswith(MODULE):
            self.facts.uses.setdefault(DEFAULT_EXPORT, []).append(Use(self._nodes.start(node), Way.READ, chain))

    def _base(self, node: Node, captures: Captures) -> None:
        line = line_of(self._nodes.span(node)[0])
        self.facts.bases.append(
            Base(line, self._nodes.text(node, LONGEST_TYPE), self._nodes.optional(captures, "owner"))
        )

    def _import(self, node: Node, captures: Captures) -> None:
        module, name = self._nodes.text(node).strip("\"'`<>"), self._nodes.optional(captures, "imported")
        local = self._nodes.optional(captures, "alias") or name
        around = self._scope(self._nodes.start(node)) if self._dialect.local_imports else WHOLE_FILE
        scope = None if around == WHOLE_FILE else around
        if "import.tree" in captures:
            for local, path in _leaves(_TREE_TOKEN.findall(_IMPORT_KEYWORDS.sub("", module))):
                self._add_import(local, ".".join(path), EVERY_NAME if local == EVERY_NAME else "")
        elif "import.all" in captures:
            self._add_import(EVERY_NAME, module, EVERY_NAME)
        elif local:
            self._add_import(local, module, DEFAULT_EXPORT if "import.default" in captures else name, scope)
        elif parts := _PARTS.findall(_VERSION_SUFFIX.sub("", module)):
            local, module = (parts[0], parts[0]) if "import.first" in captures else (parts[-1], module)
            self._add_import(local, module, "", scope)

    def _export(self, node: Node, captures: Captures) -> None:
        self._add_import(
            self._nodes.optional(captures, "alias") or DEFAULT_EXPORT, "", self._nodes.text(node, NAME_BYTES)
        )

    def _add_import(self, local: str, module: str, name: str, scope: tuple[int, int] | None = None) -> None:
        self.facts.imports.setdefault(local, []).append(Import(module[:LONGEST_TYPE], name, scope))


def _count(lists: list[Node] | None) -> int:
    return sum(not child.is_extra for child in lists[0].named_children) if lists else -1


def _parents(scopes: list[tuple[int, int]]) -> list[int]:
    parents: list[int] = []
    for number, (_, end) in enumerate(scopes):
        parent = number - 1
        while parent >= 0 and scopes[parent][1] < end:
            parent = parents[parent]
        parents.append(parent)
    return parents


def _leaves(tokens: list[str]) -> Iterator[tuple[str, list[str]]]:
    """The local name and the path of each thing that a tree such as `a::{b, c as d, e::*}` imports."""
    prefixes: list[list[str]] = [[]]
    path: list[str] = []
    for token in [*tokens, ","]:
        if token == "{":
            prefixes.append(prefixes[-1] + path)
        elif token not in ",}":
            path.append(token)
            continue
        elif path:
            alias = path[-1] if path[-2:-1] in (["as"], ["=>"]) else ""
            whole = prefixes[-1] + (path[:-2] if alias else path)
            is_all = whole[-1:] in (["*"], ["_"])
            if whole := whole[:-1] if is_all or (whole[-1:] == ["self"] and len(whole) > 1) else whole:
                yield EVERY_NAME if is_all else alias or whole[-1], whole
        if token == "}" and len(prefixes) > 1:
            prefixes.pop()
        path = []
