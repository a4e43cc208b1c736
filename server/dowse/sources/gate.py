"""Which paths of a workspace are indexed. `scan` and `check` judge each entry by the same code, so they agree."""

import os
import posixpath
import stat
import threading
from collections.abc import Container, Sequence
from pathlib import Path
from typing import NamedTuple

from dowse.sources import names
from dowse.sources.checkouts import Checkout, checkout_at, exclude_file
from dowse.sources.opening import is_link, split_inside
from dowse.sources.patterns import Patterns, Rule, folders_leading_to
from dowse.sources.reading import LINK, NOT_REGULAR, Refusal, Stamp, read_any_kind, unreadable
from dowse.sources.settings import SETTINGS_FILE, WorkspaceSettings, load_settings

# Strongest first. Between two files of one name, the deeper one wins.
_IGNORE_FILES = (".dowseignore", ".contextignore", ".ignore", ".gitignore")
_GIT_RANK = _IGNORE_FILES.index(".gitignore")
_MARKERS = (*_IGNORE_FILES, *names.VIRTUAL_ENVIRONMENT_MARKERS, ".git")


class Listing(NamedTuple):
    files: dict[str, Stamp]
    skipped: dict[str, str]
    folders: list[str]


class Verdict(NamedTuple):
    reason: str
    ignored: bool


class _IgnoreFile(NamedTuple):
    rank: int
    path: str
    prefix: str
    patterns: Patterns


class _Scope(NamedTuple):
    """What holds for the entries of one folder."""

    prefix: str = ""
    ignore_files: tuple[_IgnoreFile, ...] = ()
    included: bool = False
    # Set in an ignored folder that is entered only to reach something that `include` names.
    passing_through: Verdict | None = None


class Gate:
    """Safe to share between threads. Make a new one when a rule file changes."""

    def __init__(self, root: Path, ignore_patterns: Sequence[str] = (), obeys_rule_files: bool = True) -> None:
        settings = load_settings(root) if obeys_rule_files else WorkspaceSettings([], [], [], [])
        self._obeys_rule_files = obeys_rule_files
        self.root = root
        self.notes = settings.notes
        self._notes_lock = threading.Lock()
        self._parsed: dict[str, tuple[tuple[int, ...], Patterns]] = {}
        self._exclusions = [
            (origin, self._compile(lines, origin))
            for origin, lines in (
                ("ignorePatterns", ignore_patterns),
                (f"exclude of {SETTINGS_FILE}", settings.exclude),
            )
            if lines
        ]
        self._include = self._compile(settings.include, f"include of {SETTINGS_FILE}")
        self._leads_to_include = folders_leading_to(settings.include)
        json_paths = (posixpath.normpath(path.replace("\\", "/").strip("/")) for path in settings.json_paths)
        self._json_prefixes = tuple("" if path == "." else path + "/" for path in json_paths)

    def scan(self, folder: str = "") -> Listing:
        """Everything at or below a folder. Ignored folders are never entered."""
        listing = Listing({}, {}, [])
        reached = self._reach(folder, as_folder=True)
        pending: list[_Scope] = []
        _record(listing, pending, folder, reached)
        while pending:
            scope = pending.pop()
            path = scope.prefix.removesuffix("/")
            try:
                with os.scandir(os.path.join(self.root, path)) as found:
                    entries = {entry.name: entry for entry in found}
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                listing.skipped[path or "."] = unreadable(error)
                continue
            inside = self._enter(scope, entries)
            if isinstance(inside, Verdict):
                continue
            listing.folders.append(path)
            for entry in entries.values():
                self._scan_entry(inside, entry, listing, pending)
        return listing

    def check(self, path: str) -> Verdict | None:
        """Why a file or folder is left out, or None if it is admitted. A path that does not exist counts as a file."""
        reached = self._reach(path, as_folder=False)
        if isinstance(reached, _Scope):
            reached = self._open(reached)
        return reached if isinstance(reached, Verdict) else None

    def _scan_entry(self, scope: _Scope, entry: os.DirEntry[str], listing: Listing, pending: list[_Scope]) -> None:
        path = scope.prefix + entry.name
        try:
            status = entry.stat(follow_symlinks=False)
        except FileNotFoundError:
            return
        except OSError as error:
            listing.skipped[names.escaped(path)] = unreadable(error)
            return
        outcome = self._judge(scope, entry.name, _kind(status))
        if outcome is None:
            listing.files[path] = Stamp.of(status)
        else:
            _record(listing, pending, path, outcome)

    def _reach(self, path: str, *, as_folder: bool) -> _Scope | Verdict | None:
        """Walks down to one path, as a scan would."""
        steps = split_inside(path) if path else []
        if steps is None:
            return Verdict("outside the workspace", ignored=True)
        outcome: _Scope | Verdict | None = _Scope()
        for depth, name in enumerate(steps, 1):
            if isinstance(outcome, _Scope):
                outcome = self._open(outcome)
            if not isinstance(outcome, _Scope):
                # A scan lists the entry that stopped it, but nothing below that.
                return Verdict(outcome.reason if outcome else "not in a folder", ignored=True)
            try:
                kind = _kind(os.lstat(os.path.join(self.root, outcome.prefix + name)))
            except (FileNotFoundError, ValueError):
                kind = stat.S_IFDIR if as_folder or depth < len(steps) else stat.S_IFREG
            except OSError as error:
                return Verdict(unreadable(error), ignored=False)
            outcome = self._judge(outcome, name, kind)
        return outcome

    def _open(self, scope: _Scope) -> _Scope | Verdict:
        """Enters a folder without listing it, which would cost in proportion to its size."""
        location = os.path.join(self.root, scope.prefix)
        try:
            os.scandir(location).close()
        except (FileNotFoundError, ValueError):
            return scope
        except OSError as error:
            return Verdict(unreadable(error), ignored=False)
        return self._enter(scope, [name for name in _MARKERS if os.path.lexists(location + name)])

    def _enter(self, scope: _Scope, present: Container[str]) -> _Scope | Verdict:
        """Applies what a folder holds: marks of a tree that is not ours, and ignore files."""
        if not self._obeys_rule_files:
            return scope
        folder = scope.prefix.removesuffix("/")
        ignore_files = scope.ignore_files
        checkout = checkout_at(self.root / folder) if ".git" in present else None
        if folder and checkout is Checkout.WORKTREE:
            return Verdict("nested worktree", ignored=True)
        if folder and any(marker in present for marker in names.VIRTUAL_ENVIRONMENT_MARKERS):
            outcome = self._overrule(scope, Verdict("virtual environment", ignored=True))
            if isinstance(outcome, Verdict):
                return outcome
            scope = outcome
        found = [(rank, scope.prefix + name) for rank, name in enumerate(_IGNORE_FILES) if name in present]
        if checkout:
            # Git's rules stop at the edge of a submodule or a nested repository.
            ignore_files = tuple(file for file in ignore_files if file.rank < _GIT_RANK)
            found.append((_GIT_RANK + 1, exclude_file(self.root, folder)))
        added = [_IgnoreFile(rank, path, scope.prefix, rules) for rank, path in found if (rules := self._load(path))]
        return scope._replace(ignore_files=tuple(sorted((*added, *ignore_files), key=lambda file: file.rank)))

    def _judge(self, scope: _Scope, name: str, kind: int) -> _Scope | Verdict | None:
        """One entry: the scope of a folder to enter, the reason to leave it out, or None for an admitted file."""
        path, is_folder, lowered = scope.prefix + name, kind == stat.S_IFDIR, name.lower()
        if lowered == ".git":
            return Verdict("git's own data", ignored=True)
        ignored = self._excluded(path, name, is_folder)
        rule = self._include.match(path, name, is_folder)
        included = not ignored and (not rule.negated if rule else scope.included)
        leads_on = not ignored and is_folder and self._leads_to_include.match(path, name, is_folder)
        if not ignored and not included:
            ignored = scope.passing_through or _ignored(scope, path, name, is_folder)

        if lowered in names.SECRET_FOLDERS or (not is_folder and names.is_secret_file(name)):
            return Verdict("secret folder" if is_folder else "secret file", ignored=ignored is not None)
        if ignored and not leads_on:
            return ignored
        if not names.is_unicode(name):
            return Verdict("name is not valid Unicode", ignored=False)
        if is_folder:
            below = _Scope(path + "/", scope.ignore_files, included, ignored)
            if name in names.DEPENDENCY_FOLDERS:
                return self._overrule(below, Verdict("dependency folder", ignored=True))
            return below
        if kind != stat.S_IFREG:
            return Verdict(LINK if kind == stat.S_IFLNK else NOT_REGULAR, ignored=False)
        reason = names.name_refusal(name, json_allowed=(path + "/").startswith(self._json_prefixes))
        return Verdict(reason, ignored=False) if reason else None

    def _overrule(self, scope: _Scope, verdict: Verdict) -> _Scope | Verdict:
        """Dependencies come back only if `include` names them or something in them, not with a folder above."""
        path = scope.prefix.removesuffix("/")
        name = posixpath.basename(path)
        if (rule := self._include.match(path, name, is_folder=True)) and not rule.negated:
            return scope
        if self._leads_to_include.match(path, name, is_folder=True):
            return scope._replace(included=False, passing_through=verdict)
        return verdict

    def _excluded(self, path: str, name: str, is_folder: bool) -> Verdict | None:
        for origin, patterns in self._exclusions:
            if (rule := patterns.match(path, name, is_folder)) and not rule.negated:
                return _ignored_by(rule, origin)
        return None

    def _load(self, path: str) -> Patterns | None:
        try:
            status = os.lstat(os.path.join(self.root, path))
        except (OSError, ValueError):
            return None
        # A folder can be moved in with its ignore file, and then only the folder is reported as changed.
        version = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        if (cached := self._parsed.get(path)) and cached[0] == version:
            return cached[1]
        source = read_any_kind(self.root, path)
        if isinstance(source, Refusal):
            self._note(f"The ignore file {path} was not read: {source.reason}.")
            source = None
        patterns = self._compile(source.text.split("\n") if source else [], path)
        self._parsed[path] = (version, patterns)
        return patterns

    def _compile(self, lines: Sequence[str], origin: str) -> Patterns:
        patterns = Patterns(lines)
        if invalid := patterns.invalid:
            more = f" and {len(invalid) - 1} more" if invalid[1:] else ""
            self._note(f"In {origin}, line {invalid[0]}{more} had no effect: malformed pattern, or too many wildcards.")
        return patterns

    def _note(self, note: str) -> None:
        with self._notes_lock:
            if note not in self.notes:
                self.notes.append(note)


def is_rule_file(path: str) -> bool:
    """Whether a change to this path calls for a new `Gate` and a new scan."""
    return path.rpartition("/")[2] in _MARKERS or path == SETTINGS_FILE or f"/{path}".endswith("/.git/info/exclude")


def _kind(status: os.stat_result) -> int:
    return stat.S_IFLNK if is_link(status) else stat.S_IFMT(status.st_mode)


def _ignored(scope: _Scope, path: str, name: str, is_folder: bool) -> Verdict | None:
    for file in scope.ignore_files:
        if rule := file.patterns.match(path[len(file.prefix) :], name, is_folder):
            if rule.negated:
                break
            return _ignored_by(rule, f"{file.path}, line {rule.number}")
    if name.startswith(".") and not (is_folder and name == ".github"):
        return Verdict("hidden folder" if is_folder else "hidden file", ignored=True)
    return None


def _ignored_by(rule: Rule, origin: str) -> Verdict:
    return Verdict(f"ignored by {rule.text[:80]!r} in {origin}", ignored=True)


def _record(listing: Listing, pending: list[_Scope], path: str, outcome: _Scope | Verdict | None) -> None:
    if isinstance(outcome, _Scope):
        pending.append(outcome)
    elif outcome and not outcome.ignored:
        listing.skipped[names.escaped(path)] = outcome.reason
