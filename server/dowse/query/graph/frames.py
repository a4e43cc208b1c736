"""Which file of the workspace a frame means, though its path may be another machine's or a library's."""

import posixpath
import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from dowse.query.graph.files import File, Files
from dowse.query.graph.stack_traces import Frame

_MOST_NAMESAKES = 100
_MOST_PARTS = 40
_NOT_THERE, _ELSEWHERE, _NAMELESS, _AT_LINE = range(4)

_SCHEME = re.compile(r"file://|webpack(?:-internal)?://[^/]*/(?:\(\w+\)/)?|https?://[^/]*(?:/@fs)?")
_INSTALLED = re.compile(r"/(?:site-packages|dist-packages|node_modules)/")
_LIBRARY = re.compile(
    r"^/(?:node:|<|internal/.*\.js$)|/lib(?:64)?/(?:python|pypy)\d|/python[\d.]*/(?:[\d.]+/\w+/)?lib/|/rustc/|/rustlib/"
    r"|/\.?cargo/(?:registry|git)/|/pkg/mod/|@v\d+\.\d|/gems/|/usr/include/|/usr/share/nodejs/"
    r"|/(?:go(?:-[\d.]+)?|golang|go/[\d.]+/\w+|libexec)/src/(?:runtime|testing|net|sync|reflect|os|io|fmt|encoding|"
    r"database|internal|context|time|sort|strings|bytes|bufio|crypto|text|html|log|slices|strconv|syscall)/",
    re.IGNORECASE,
)
# Type arguments, aliases, hashes and closures, none of which a definition's name has.
_DECORATION = re.compile(r" \[as .*|\[[^\[\]]*\]|::h[0-9a-f]{16}$|::\{\{?closure[^:]*|(?:\.func\d+|\.gowrap\d+)[.\d]*$")
_JAVA_LAMBDA = re.compile(r"lambda\$(\w+)\$\d+")
_WORD = re.compile(r"[\w$]+")


class Match(NamedTuple):
    file: File
    # Other files that fit as well.
    rivals: list[str]


class _Fit(NamedTuple):
    file: File
    rivals: list[str]
    # What precedes the shared end of the two paths: in the trace, and in the workspace.
    bases: tuple[str, str]
    is_sure: bool
    is_plausible: bool


def function_name(frame: Frame) -> str:
    """The last part of the name, as a definition would have it; empty if it is anonymous."""
    parts = re.split(r"::|[. ]", _DECORATION.sub("", frame.name))
    name = parts[-1]
    if name == "<init>" and len(parts) > 1:
        name = parts[-2].rpartition("$")[2]
    elif inner := _JAVA_LAMBDA.fullmatch(name):
        name = "" if inner[1] in ("new", "static", "null") else inner[1]
    name = name.removeprefix("#")
    return name if _WORD.fullmatch(name) and not name.isdecimal() else ""


def holds_line(file: File, name: str, line: int) -> bool:
    return any(name in each.name.replace("#", "").split(".") for each in file.around(line))


def match_frames(files: Files, frames: list[Frame], check: Callable[[], object]) -> dict[Frame, Match]:
    """A frame with only a file's name in common needs more: its function, or a frame from the same folder."""
    paths = {frame.path: _normalised(frame.path) for frame in frames}
    endings = _by_ending(files, {posixpath.basename(path) for path in paths.values()})
    root = _normalised(str(files.snapshot.root)) + "/"
    fits = {}
    for frame in frames:
        check()
        path = paths[frame.path]
        if path.startswith(root) and (file := files.at(path.removeprefix(root))):
            fits[frame] = _Fit(file, [], (root, ""), True, True)
        elif _INSTALLED.search(f"/{path}"):
            if fit := _installed(files, frame, path):
                fits[frame] = fit
        # A file of this workspace that is not indexed is no other file.
        elif not path.startswith(root) and (fit := _fit(files, endings, frame, path)):
            fits[frame] = fit
    known = {fit.bases for fit in fits.values() if fit.is_sure}
    has_home = any(_is_absolute(theirs) and not _INSTALLED.search(theirs) for theirs, _ in known)
    return {
        frame: Match(fit.file, fit.rivals)
        for frame, fit in fits.items()
        if fit.bases in known or (fit.is_plausible and not (has_home and _is_absolute(fit.bases[0])))
    }


def _normalised(path: str) -> str:
    if scheme := _SCHEME.match(path):
        path = unquote(path[scheme.end() :].partition("?")[0])
    path = posixpath.normpath(path.replace("\\", "/"))
    # A drive's letter comes in either case, and after a slash in a URL.
    return re.sub(r"^/?([A-Za-z]):/", lambda drive: f"/{drive[1].upper()}:/", path)


def _is_absolute(path: str) -> bool:
    return path.startswith(("/", "~"))


def _by_ending(files: Files, names: set[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for view in files.snapshot.views:
        for number, path in enumerate(view.segment.paths):
            if path.rpartition("/")[2] in names and view.live[number]:
                parts = path.split("/")
                for start in range(len(parts)):
                    found.setdefault("/".join(parts[start:]), []).append(path)
    for paths in found.values():
        paths.sort(key=lambda path: (path.count("/"), path))
    return found


def _agreement(file: File, name: str, line: int) -> int:
    if not name:
        return _NAMELESS
    if holds_line(file, name, line):
        return _AT_LINE
    return _ELSEWHERE if any(each.short == name for each in file.definitions) else _NOT_THERE


def _installed(files: Files, frame: Frame, path: str) -> _Fit | None:
    """The workspace's own package, tested after it was installed."""
    inside = _INSTALLED.split(f"/{path}")[-1]
    for folder in ("", "src/") if "/" in inside and path.endswith(".py") else ():
        if (file := files.at(folder + inside)) is not None:
            is_sure = _agreement(file, function_name(frame), frame.line) == _AT_LINE
            return _Fit(file, [], (path.removesuffix(inside) + inside.partition("/")[0], folder), is_sure, False)
    return None


def _fit(files: Files, endings: dict[str, list[str]], frame: Frame, path: str) -> _Fit | None:
    if _LIBRARY.search(f"/{path.lstrip('/')}"):
        return None
    parts = path.split("/")[-_MOST_PARTS:]
    shared = next(filter(endings.__contains__, ("/".join(parts[start:]) for start in range(len(parts)))), None)
    if shared is None:
        return None
    name, theirs = function_name(frame), path.removesuffix(shared)
    # On the JVM the path is the package, and another package is another class.
    if theirs and path.endswith(".java") and frame.name and not _is_absolute(path):
        return None
    found = [file for each in endings[shared][:_MOST_NAMESAKES] if (file := files.at(each))]
    ranks = {file: (_agreement(file, name or frame.hint, frame.line), file.path == shared) for file in found}
    best = max(found, key=ranks.__getitem__)
    rivals = [file.path for file in found if ranks[file] == ranks[best] and file is not best]
    agreement, ours = _agreement(best, name, frame.line), best.path.removesuffix(shared)
    is_whole = not ours or not theirs.strip("./")
    is_sure = "/" in shared and (is_whole or agreement == _AT_LINE)
    # Node's own modules once had bare names, such as events.js.
    is_local = not theirs and not path.endswith(".js")
    is_plausible = agreement == _AT_LINE or is_local or ((is_whole or "/" in shared) and agreement != _NOT_THERE)
    return _Fit(best, rivals, (theirs, ours), is_sure, is_plausible)
