"""One request while it is being answered: its waits, its notes and the shape of its reply."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

import msgspec

from dowse.api import limits
from dowse.api.arguments import Json
from dowse.api.replies import Contract, Reply
from dowse.client.protocol import Options
from dowse.core.errors import DowseError
from dowse.host import status
from dowse.host.activity import CancellationToken
from dowse.host.engine import Engine
from dowse.host.workspace import Workspace
from dowse.index.snapshot import Snapshot
from dowse.query.search.results import Finding, Reader, show
from dowse.sources.access import Access, Target

_CATCH_UP_SECONDS = 2.0
_MODEL_GRACE_SECONDS = 3.0
_PROGRESS_SECONDS = 0.1
_REREADS = 2

Answer = TypeVar("Answer")


@dataclass
class Call:
    engine: Engine
    access: Access
    # The connection, whose own buffers it always sees.
    viewer: object
    options: Options
    ticket: CancellationToken
    send_progress: Callable[[Json], None]
    targets: list[Target] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def aim(self, path: str) -> list[Target]:
        self.targets = self.access.targets(path)
        return self.targets

    def aim_at_one(self, path: str) -> Target:
        if len(self.aim(path)) > 1:
            raise DowseError("There are several folders: name one with a path.")
        return self.targets[0]

    def clamp(self, name: str, value: int, most: int) -> int:
        if value > most:
            self.notes.append(f"{name} was lowered to its limit of {most:,}.")
        return min(value, most)

    def wait(self, workspace: Workspace, until: Callable[[], object], seconds: float | None = None) -> None:
        """Reports progress meanwhile, and ends early if the workspace fails or is cleared."""
        reported_at = time.monotonic()

        def is_over() -> object:
            nonlocal reported_at
            self.ticket.check()
            if until() or workspace.error or workspace.closed:
                return True
            if self.options.wait != "briefly" and time.monotonic() - reported_at > _PROGRESS_SECONDS:
                reported_at = time.monotonic()
                self.send_progress(status.live(workspace, self.engine.embedder))
            return False

        self.engine.activity.wait(is_over, seconds)

    def catch_up(self, workspace: Workspace, seconds: float = _CATCH_UP_SECONDS) -> None:
        """Wait a little for the changes that have been reported so far."""
        reported = workspace.requested
        self.wait(workspace, lambda: workspace.finished >= reported, seconds)

    def prepare(self, targets: list[Target], uses_meaning: bool = False) -> list[Workspace]:
        """Start indexing if need be, and wait for the layer that the caller asked for."""
        return self.await_layers([self.engine.open(target.root) for target in targets], uses_meaning)

    def await_layers(self, workspaces: list[Workspace], uses_meaning: bool) -> list[Workspace]:
        deadline = time.monotonic() + limits.KEYWORD_WAIT_SECONDS
        for workspace in workspaces:
            self._await(workspace, deadline, uses_meaning)
        self.ticket.allow(limits.QUERY_SECONDS)
        return workspaces

    def _await(self, workspace: Workspace, deadline: float, uses_meaning: bool) -> None:
        embedder, wait, reported = self.engine.embedder, self.options.wait, workspace.requested
        if workspace.keyword_ready:
            self.catch_up(workspace)
        else:
            self.wait(
                workspace, lambda: workspace.keyword_ready, deadline - time.monotonic() if wait == "briefly" else None
            )
        if wait == "semantic":
            self.wait(workspace, lambda: status.is_caught_up(workspace, embedder, reported))
        elif wait == "keyword" and uses_meaning and workspace.record.has_vectors:
            # After a restart, a moment's wait gives the terminal the same answer as before it.
            models = embedder.models.of(workspace)
            self.wait(workspace, lambda: models.model or models.problem or models.is_slow, _MODEL_GRACE_SECONDS)

    def snapshot(self, workspace: Workspace) -> Snapshot:
        """The only way from a request to unsaved text, so that no operation can show it to a guest."""
        if workspace.fixed or not self.access.identity.sees_buffers:
            return workspace.catalog.snapshot
        return self.engine.buffers.snapshot(workspace, self.viewer)

    def read(self, workspace: Workspace, answer: Callable[[Reader], Answer]) -> Answer:
        """Answer from a snapshot, and again if a file turns out to have moved on since it was indexed."""
        for attempt in range(_REREADS + 1):
            self.ticket.check()
            reader = Reader(self.snapshot(workspace))
            found = answer(reader)
            if not (stale := reader.stale_paths()):
                break
            if attempt == _REREADS or not self._refresh(workspace, stale):
                self.notes.append("Some results are left out, since their files have just changed.")
                break
        return found

    def _refresh(self, workspace: Workspace, paths: list[str]) -> bool:
        number = workspace.notice(set(paths))
        self.wait(workspace, lambda: workspace.finished >= number, _CATCH_UP_SECONDS)
        return workspace.finished >= number

    def results(self, findings: list[Finding], wanted: list[str], max_tokens: int) -> list[Json]:
        if self.options.snippets == "none":
            return [finding.result for finding in findings]
        max_tokens = self.clamp("maxTokens", max_tokens, limits.REPLY_TOKENS)
        results, notes = show(findings, wanted, max_tokens if self.options.snippets == "budget" else None)
        self.notes += notes
        return results

    def reply(self, results: list[Json] | None = None, about: Json | None = None, **more: object) -> Json:
        """`about` is an index to describe in place of those of the targets."""
        indexes = [] if about else [self.engine.index_of(target.root) for target in self.targets]
        notes = [
            self.engine.settings.problem,
            *(note for index in indexes for note in self.engine.notes_on(index)),
            *self.notes,
        ]
        return msgspec.to_builtins(
            Reply(contract=Contract(not self.engine.settings.current().embedding.sends_text))
        ) | {
            "index": indexes[0] if indexes else about,
            **({"indexes": indexes} if len(indexes) > 1 else {}),
            "results": results or [],
            **more,
            "notes": list(dict.fromkeys(filter(None, notes))),
        }
