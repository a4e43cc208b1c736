"""A repository's revisions, as people write them, and their merge bases."""

import contextlib
import os
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

from dulwich.graph import _find_lcas
from dulwich.objects import ObjectID
from dulwich.refs import Ref, check_ref_format

from dowse.core.advice import Advice
from dowse.core.errors import DowseError, cause_of, raise_if_passing
from dowse.core.text import visible_line
from dowse.sources.git.folder import GitError, git_folders
from dowse.sources.git.objects import Objects

_STEP = r"\^\{(?:commit)?\}|([~^])(\d{0,9})"
_REVISION = re.compile(rf"(?P<name>[^~^:{{}}\s]+)(?P<steps>(?:{_STEP})*)")
# Where a name is looked for, in git's order.
_PLACES = ("{}", "refs/{}", "refs/tags/{}", "refs/heads/{}", "refs/remotes/{}", "refs/remotes/{}/HEAD")
_OWN_REF = re.compile(r"(?:[A-Z_]+_)?HEAD|refs/(?:bisect|worktree|rewritten)/.*")
_MOST_SYMBOLIC_REFS = 5
_LONGEST_NAME = 250
_DEEPEN = "`git fetch --unshallow` fetches the rest."


class Repository:
    """The git data of the checkout in `top`. Commits are given by their ids in hexadecimal."""

    def __init__(self, top: Path, files: contextlib.ExitStack, check: Callable[[], None]) -> None:
        self.top, (self.own, self._shared) = top, git_folders(top)
        if self._shared.settings((b"extensions",), b"refstorage")[-1:] not in ([], [b"files"]):
            raise GitError(
                f"The repository keeps its branches in a reftable, which cannot be read: {Advice.GIVE_A_DIFF}."
            )
        self.objects = Objects(self._shared, files, check)
        self._shallow = set(self._shared.read("shallow").split())
        self._commits: dict[bytes, tuple[int, list[ObjectID]]] = {}

    def head(self) -> bytes:
        if (head := self._ref("HEAD")) is None:
            raise GitError("The present branch of the repository has no commits yet.")
        return head

    def commit_named(self, revision: str) -> bytes:
        """The commit of a branch, tag or hash, after any `~N` and `^N`."""
        shown = visible_line(revision[:_LONGEST_NAME])
        parts = _REVISION.fullmatch(revision.strip()) if len(revision) <= _LONGEST_NAME else None
        if not parts or ".." in revision:
            raise GitError(f"The revision {shown} cannot be read: give one branch, tag or hash, or the like of HEAD~2.")
        name = "HEAD" if parts["name"] == "@" else parts["name"]
        if (found := self._named(name, shown)) is None:
            hint = " There is one under origin/." if self._ref(f"refs/remotes/origin/{name}") else ""
            raise GitError(f"The repository has no branch, tag or commit {shown}.{hint}")
        if (commit := self.objects.peeled(found)) is None:
            raise GitError(f"The revision {shown} is not a commit.")
        for sign, digits in re.findall(_STEP, parts["steps"]):
            number = int(digits or 1) if sign else 0
            generations, parent = (number, 1) if sign == "~" else (min(number, 1), number)
            for _ in range(generations):
                if len(parents := self._commit(commit)[1]) < parent:
                    why = f"the clone is shallow. {_DEEPEN}" if commit in self._shallow else "there is no such parent."
                    raise GitError(f"The revision {shown} is unknown, since {why}")
                commit = parents[parent - 1]
        return commit

    def merge_base(self, left: bytes, right: bytes) -> bytes:
        """The latest common ancestor that is no ancestor of another, as `git merge-base` gives it."""
        bases = self._common_ancestors(left, right)
        for base in bases:
            # Equal or skewed dates can let an ancestor be found before its descendant.
            if not any(base in self._common_ancestors(base, other) for other in bases if other != base):
                return base
        if self._shallow:
            raise GitError(f"The clone is shallow, and holds no merge base of that revision and HEAD. {_DEEPEN}")
        raise GitError("That revision and HEAD have no history in common.")

    def _common_ancestors(self, left: bytes, right: bytes) -> list[bytes]:
        """The candidates for a merge base, latest first."""
        dated = self._commit
        found = _find_lcas(lambda it: dated(it)[1], ObjectID(left), [ObjectID(right)], lambda it: dated(it)[0])
        return [*reversed(found)]

    def _commit(self, object_id: bytes) -> tuple[int, list[ObjectID]]:
        """A commit's date and parents."""
        self.objects.check()
        if object_id not in self._commits:
            commit = self.objects.commit(object_id)
            self._commits[object_id] = commit.commit_time, [] if object_id in self._shallow else list(commit.parents)
        return self._commits[object_id]

    def _named(self, name: str, shown: str) -> bytes | None:
        if found := next(filter(None, (self._ref(place.format(name)) for place in _PLACES)), None):
            return found
        if not re.fullmatch(r"[0-9a-fA-F]{4,64}", name):
            return None
        ids = set(self.objects.starting_with(name.lower()))
        if len(commits := {commit for each in ids if (commit := self.objects.peeled(each))}) > 1:
            raise GitError(f"The hash {shown} fits several commits: give more of it.")
        return next(iter(commits or ids), None)

    def _ref(self, name: str) -> bytes | None:
        for _ in range(_MOST_SYMBOLIC_REFS):
            encoded, is_own = os.fsencode(name), _OWN_REF.fullmatch(name)
            if not (check_ref_format(Ref(encoded)) if name.startswith("refs/") else is_own):
                return None
            value = (self.own if is_own else self._shared).read(name)
            if not value.startswith(b"ref:"):
                if not value and (end := self._packed_refs.find(b" %s\n" % encoded)) > 0:
                    value = self._packed_refs[self._packed_refs.rfind(b"\n", 0, end) + 1 : end]
                found = re.match(rb"[0-9a-f]{%d}\b" % self.objects.format.hex_length, value)
                return found[0] if found else None
            name = os.fsdecode(value.removeprefix(b"ref:").strip())
        return None

    @cached_property
    def _packed_refs(self) -> bytes:
        return self._shared.read("packed-refs")


@contextlib.contextmanager
def open_repository(top: Path, check: Callable[[], None]) -> Iterator[Repository]:
    """A repository for the length of a block. `check` is called often, and raises to stop the work."""
    try:
        with contextlib.ExitStack() as files:
            yield Repository(top, files, check)
    except DowseError:
        raise
    except Exception as error:
        # Dulwich reports damage by many kinds of exception, whose messages can quote the repository.
        raise_if_passing(error)
        raise GitError(f"The repository cannot be read ({cause_of(error)}): `git fsck` looks for damage.") from None
