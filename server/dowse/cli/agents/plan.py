"""What `dowse setup` will do to each file, worked out before anything is written."""

import contextlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from dowse.api.arguments import Json
from dowse.cli.agents import rule
from dowse.cli.agents.catalog import Agent
from dowse.cli.agents.diff import changed_lines
from dowse.cli.agents.file_edit import FileEdit
from dowse.cli.agents.launcher import entry_for, server_options
from dowse.cli.agents.registration import Registration
from dowse.core.errors import DowseError


class SkippedError(Exception):
    """The agent is left out, and that is no failure."""


@dataclass
class Step:
    agent: Agent
    kind: str
    file: Path
    action: str = "none"
    edit: FileEdit | None = None
    diff: list[str] = field(default_factory=list)
    error: str | None = None
    written: bool = False

    def carry_out(self) -> None:
        if self.edit:
            try:
                self.edit.save()
                self.written = True
            except DowseError as error:
                self.error = str(error)

    def as_json(self) -> Json:
        told = {name: getattr(self, name) for name in ("kind", "action", "diff", "written", "error")}
        return {"agent": self.agent.name, "file": str(self.file), **told}


class Plan:
    """One agent's broken file stops only its own step."""

    def __init__(self, project: Path | None) -> None:
        self._project = project
        self.steps: list[Step] = []

    def register(self, agent: Agent, file: Path, roots: list[str], find_roots: Callable[[Agent], list[str]]) -> None:
        with self._step(agent, "server", file) as step:
            step.edit = self._open(file)
            registration = Registration(agent, step.edit)
            existing = registration.entry()
            if agent.needs_root and not roots and not server_options(existing or {})[0]:
                roots = find_roots(agent)
            registration.merge(entry_for(agent, existing or {}, roots))
            step.action = "add" if existing is None else "update"

    def unregister(self, agent: Agent, file: Path) -> None:
        with self._step(agent, "server", file) as step:
            step.edit, step.action = self._open(file), "remove"
            Registration(agent, step.edit).remove()

    def add_rule(self, agent: Agent, file: Path) -> None:
        self._edit_rule(agent, file, "add", rule.add)

    def remove_rule(self, agent: Agent, file: Path) -> None:
        self._edit_rule(agent, file, "remove", rule.remove)

    def _edit_rule(self, agent: Agent, file: Path, action: str, edit: Callable[[FileEdit], None]) -> None:
        # CLAUDE.md is often a link to AGENTS.md.
        if all(os.path.realpath(step.file) != os.path.realpath(file) for step in self.steps):
            with self._step(agent, "rule", file) as step:
                step.edit, step.action = self._open(file), action
                edit(step.edit)

    def _open(self, file: Path) -> FileEdit:
        if self._project and not Path(os.path.realpath(file)).is_relative_to(self._project.resolve()):
            raise DowseError(f"{file} links outside the project, so it was left alone.")
        return FileEdit(file)

    @contextlib.contextmanager
    def _step(self, agent: Agent, kind: str, file: Path) -> Iterator[Step]:
        step = Step(agent, kind, file)
        try:
            yield step
        except SkippedError:
            return
        except DowseError as error:
            step.error = str(error)
        if step.edit and step.edit.changed and not step.error:
            step.diff = [*changed_lines(step.edit.original, step.edit.text)]
        else:
            step.edit, step.action = None, "none"
        self.steps.append(step)
