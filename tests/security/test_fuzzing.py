"""Whatever a parser is given, it answers or refuses in its own words. Set DOWSE_FUZZ_EXAMPLES for a longer hunt."""

import contextlib
import json
import os
import socket

import msgspec
import numpy as np
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from lsprotocol import types

from dowse.api.operations import OPERATIONS
from dowse.client import protocol
from dowse.client.transport import Channel
from dowse.core.errors import DowseError
from dowse.index import container
from dowse.index.folder import IndexFolder, Manifest
from dowse.index.segment import SEGMENT_VERSION
from dowse.lsp import positions
from dowse.lsp.uris import path_of
from indexing import segment_of
from support import LIBRARY
from teapot import with_teapot

fuzz = settings(
    max_examples=int(os.environ.get("DOWSE_FUZZ_EXAMPLES", 100)),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

AWKWARD = [
    *"\0\n\r\t\f \"'\\/.:@~*+-_()[]{}0²٣é😀\u2028\ufeff",
    "..",
    "//",
    "9" * 12,
    "9" * 5_000,
    "a" * 300,
    "\\x",
    "\\777",
]
DIFFS = [
    "diff --git a/lending/fines.py b/lending/fines.py\n--- a/lending/fines.py\n+++ b/lending/fines.py\n"
    "@@ -3,1 +3,2 @@\n-    return min(days * 0.25, 10)\n+    days += 1\n+    return days\n"
    "\\ No newline at end of file\n",
    'diff --git a/lending/mail.py "b/caf\\303\\251.py"\nrename from lending/mail.py\nrename to "caf\\303\\251.py"\n',
    "--- /dev/null\n+++ b/new.py\n@@ -0,0 +1,2 @@\n+def fresh():\n+    pass\n",
    "--- a/lending/loans.py\n+++ /dev/null\n@@ -9 +0,0 @@\n-gone\nBinary files a/x and b/x differ\n",
]
TRACES = [
    'Traceback (most recent call last):\n  File "/app/lending/loans.py", line 9, in settle\nValueError: x\n',
    "Error: x\n    at turnCover (file:///app/web/covers.ts:3:10)\nCaused by: y\n\tat a.b.C.run(C.java:4)\n",
    "goroutine 1 [running]:\nmain.run(0x1)\n\tC:\\app\\lending\\fines.py:3 +0x1d\n",
    '{"Output": "thread \'main\' panicked at lending/fines.py:2:5:\\n   1: shop::fee\\n      at ./web/covers.ts:2"}',
]
IDS = ["/pypi/teapot/1.0", "teapot==1.0", "/npm/@scope/name/1.0.0", "/owner/teapot", "/go/a.b/c/v2/v2.0.0", "teapot/"]
NAMES = ["lending/fines.py", "lending/loans.py:9", "Loan.settle", "overdue_fee", "web", "late book", "*.py", ""]
CRASHES = [("find_similar", {"file": "a" * 300, "line": 1}), ("get_indexing_status", {"path": "a" * 300})]


def mutations(samples, pieces=st.sampled_from(AWKWARD) | st.text(max_size=4)):  # noqa: B008
    """A sound sample with a few parts cut out, repeated or replaced."""

    @st.composite
    def mutate(draw):
        value = draw(st.sampled_from(samples))
        for _ in range(draw(st.integers(0, 4))):
            start = draw(st.integers(0, len(value)))
            end = start + draw(st.sampled_from([0, 0, 1, 2, 8, 40]))
            value = value[:start] + draw(pieces | st.sampled_from([value[:0], value[start:end] * 2])) + value[end:]
        return value

    return mutate()


def byte_mutations(samples):
    return mutations(samples, st.binary(max_size=4) | st.sampled_from([piece.encode() for piece in AWKWARD]))


NUMBERS = st.integers(-1, 12) | st.sampled_from([2**31 - 1, 2**31, 2**63, 10**30])
_MESSAGES = [
    protocol.Hello(1, "0.1.0", "token", protocol.Identity("a", ["/a"])),
    protocol.Request(1, "search_code", {"query": "q", "limit": [[1.5]]}, protocol.Options("keyword")),
    protocol.Buffer("/a/b.py", "text", True, 1, None),
]


@fuzz
@given(body=byte_mutations([*map(msgspec.json.encode, _MESSAGES)]), error=st.sampled_from([0, 0, 0, -1, 1, 2**31]))
def test_daemon_frames(body, error):
    near, far = socket.socketpair()
    with far, contextlib.closing(Channel(near, protocol.FromClient)) as channel, contextlib.suppress(DowseError):
        far.sendall(abs(len(body) + error).to_bytes(4, "big") + body)
        far.close()
        assert isinstance(channel.receive(), protocol.Message | None)


SEGMENT = segment_of("loans.py", LIBRARY["lending/loans.py"])


@fuzz
@given(data=st.data())
def test_segment_files(tmp_path, data):
    sound = SEGMENT.to_bytes()
    if data.draw(st.booleans()):
        content = data.draw(byte_mutations([sound]))
    else:  # With a true checksum, as a release that forgot to raise the version would write it.
        name = data.draw(st.sampled_from(sorted(SEGMENT.arrays)))
        other = {name: np.frombuffer(data.draw(byte_mutations([SEGMENT.arrays[name].tobytes()])), np.uint8)}
        content = container.pack(SEGMENT.arrays | other, SEGMENT_VERSION)
    (tmp_path / "a.segment").write_bytes(content)
    manifest = Manifest(root="/", segments={"a": data.draw(st.lists(NUMBERS, max_size=1))})
    (tmp_path / "workspace.json").write_bytes(msgspec.json.encode(manifest))
    views, is_damaged = IndexFolder(tmp_path).load()
    assert len(views) + is_damaged == 1


@fuzz
@given(content=byte_mutations([msgspec.json.encode(Manifest(root="/a", segments={"a": [1]}))]))
def test_workspace_records(tmp_path, content):
    (tmp_path / "workspace.json").write_bytes(content)
    assert IndexFolder(tmp_path).load()[0] == []


@fuzz
@given(
    text=mutations(["one\r\n😀é two\rthree\n"]),
    ends=st.lists(st.integers(0, 12) | st.just(2**31 - 1), min_size=4, max_size=4),
    encoding=st.sampled_from(["utf-8", "utf-16", "utf-32"]),
)
def test_edit_ranges(text, ends, encoding):
    span = types.Range(types.Position(*ends[:2]), types.Position(*ends[2:]))
    before, _, after = positions.apply_change(
        text, types.TextDocumentContentChangePartial(span, "<here>"), encoding
    ).partition("<here>")
    assert text.startswith(before) and text.endswith(after) and len(before + after) <= len(text)


@fuzz
@given(uri=mutations(["file:///a/b%20c/../d.py", "file://localhost/c%3A/x", "untitled:1"]))
def test_uris(uri):
    assert (path := path_of(uri)) is None or (path.is_absolute() and "\0" not in str(path))


def answers(host, root, operation, arguments):
    with contextlib.suppress(DowseError):
        reply = host.do(operation, root, **arguments)
        assert json.loads(msgspec.json.encode(reply))["schema"] == "dowse.v1"


@pytest.mark.parametrize(
    ("operation", "key", "samples", "others"),
    [
        ("analyze_impact", "diff", DIFFS, {}),
        ("debug_context", "input", TRACES, {}),
        ("query-docs", "libraryId", IDS, {"query": "tea"}),
    ],
    ids=["diffs", "traces", "library ids"],
)
def test_texts_that_are_parsed(keyword_host, library, operation, key, samples, others):
    assert keyword_host.do(operation, with_teapot(library), **{key: samples[0]}, **others)["results"]

    @fuzz
    @given(text=mutations(samples))
    @example(text="\0")
    def attempt(text):
        answers(keyword_host, library, operation, {key: text, **others})

    attempt()


@pytest.mark.parametrize(("operation", "arguments"), CRASHES)
def test_what_once_crashed(keyword_host, library, operation, arguments):
    keyword_host.roots = [str(library)]
    with pytest.raises(DowseError):
        keyword_host.do(operation, **arguments)


def values_for(field):
    kind = field.type
    if isinstance(kind, msgspec.inspect.Metadata):
        return values_for(kind)
    if isinstance(kind, msgspec.inspect.StructType):
        named = {each.encode_name: each for each in kind.fields}
        required = {name: values_for(each) for name, each in named.items() if each.required}
        return st.fixed_dictionaries(required, optional={n: values_for(named[n]) for n in named if n not in required})
    if isinstance(kind, msgspec.inspect.ListType):
        return st.lists(values_for(msgspec.inspect.Metadata(kind.item_type)), max_size=2)
    if isinstance(kind, msgspec.inspect.LiteralType):
        return st.sampled_from(kind.values)
    return mutations(NAMES) if isinstance(kind, msgspec.inspect.StrType) else NUMBERS


def test_the_arguments_of_every_operation_that_an_agent_or_editor_reaches(keyword_host, library):
    keyword_host.roots = [str(with_teapot(library))]
    reachable = [each for each in OPERATIONS.values() if not each.is_global and each.name != "follow"]

    @settings(fuzz, max_examples=4 * fuzz.max_examples)
    @given(data=st.data())
    def attempt(data):
        operation = data.draw(st.sampled_from(reachable))
        arguments = data.draw(values_for(msgspec.inspect.Metadata(msgspec.inspect.type_info(operation.arguments))))
        answers(keyword_host, arguments.pop("path", None), operation.name, arguments)

    attempt()
