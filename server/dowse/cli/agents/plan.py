"""What `dowse setup` will do to each file, worked out before anything is written."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from dowse.api.results import Result
from dowse.cli.agents.catalog import Agent
from dowse.cli.agents.diff import changed_lines
from dowse.cli.agents.file_edit import FileEdit
from dowse.core.errors import DowseError

Kind = Literal["server", "rule"]
Action = Literal["add", "update", "remove", "none"]


class SkippedError(Exception):
    """The agent is left out, and that is no failure."""


class Outcome(Result, kw_only=True):
    """What is done to one file, as `dowse setup --json` lists it."""

    agent: str
    file: str
    kind: Kind
    action: Action
    diff: list[str]
    written: bool
    error: str | None


class Step(NamedTuple):
    """One file of one agent, with the edit to save if there is one."""

    agent: Agent
    outcome: Outcome
    edit: FileEdit | None
    needs: Outcome | None

    def carry_out(self) -> None:
        try:
            if self.edit:
                self.edit.save()
                self.outcome.written = True
        except DowseError as error:
            self.outcome.error = str(error)


class Plan:
    """The steps of one run. An agent's broken file stops only its own step."""

    def __init__(self, project: Path | None) -> None:
        self._project = project
        self.steps: list[Step] = []

    def carry_out(self) -> None:
        for step in self.steps:
            # A rule that moves leaves its old file only once it is in the new one.
            if not (step.needs and step.needs.error):
                step.carry_out()

    def add(
        self, agent: Agent, kind: Kind, file: Path, change: Callable[[FileEdit], Action], needs: Outcome | None = None
    ) -> Outcome | None:
        """Plans a change, to be made unless that of `needs` fails. None if the file is left out."""
        real = Path(os.path.realpath(file))
        # CLAUDE.md is often a link to AGENTS.md.
        if kind == "rule" and any(os.path.realpath(step.outcome.file) == str(real) for step in self.steps):
            return None
        outcome = Outcome(
            agent=agent.name, file=str(file), kind=kind, action="none", diff=[], written=False, error=None
        )
        try:
            if self._project and not real.is_relative_to(self._project.resolve()):
                raise DowseError(f"{file} links outside the project, so it was left alone.")
            action = change(edit := FileEdit(file))
            if edit.text != edit.original:
                outcome.action, outcome.diff = action, [*changed_lines(edit.original, edit.text)]
        except SkippedError:
            return None
        except DowseError as error:
            outcome.error = str(error)
        self.steps.append(Step(agent, outcome, None if outcome.action == "none" else edit, needs))
        return outcome
