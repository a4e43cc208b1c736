"""Whether each registration would work. Its command is never run: a project's file may be a stranger's."""

import os
import shutil
from pathlib import Path

from dowse.api.arguments import Json
from dowse.api.results import Check
from dowse.cli.agents.catalog import Agent, current_project, known_agents
from dowse.cli.agents.file_edit import FileEdit, mentions_dowse
from dowse.cli.agents.launcher import in_usual_form, server_options
from dowse.cli.agents.registration import Registration
from dowse.core.errors import DowseError


def examine_registrations() -> list[Check]:
    scopes = dict.fromkeys([None, current_project()])
    checks = [check for agent in known_agents() for project in scopes if (check := _examine(agent, project))]
    unregistered = "Dowse is registered with no agent; `dowse setup` does that."
    return checks or [Check(check="agents", ok=True, detail=unregistered, cure=None)]


def _examine(agent: Agent, project: Path | None) -> Check | None:
    files = agent.files(project)
    if files is None or not mentions_dowse(files.settings):
        return None
    check = f"{agent.title} (project)" if project else agent.title
    setup = f"dowse setup {agent.name}{' --project' if project else ''}"
    try:
        if (entry := Registration(agent, FileEdit(files.settings)).entry()) is None:
            return None
    except DowseError as error:
        return Check(check=check, ok=False, detail=str(error), cure=f"Correct the file, then run `{setup}`.")
    entry = in_usual_form(agent, entry)
    if fault := _command_fault(entry):
        detail, cure = f"{fault}.", f"Run `{setup}`."
    elif fault := _root_fault(agent, entry):
        detail, cure = f"{fault}.", f"Run `{setup} --root DIR`."
    else:
        detail, cure = f"starts {entry['command']}.{_remarks(agent, entry)}", None
    return Check(check=check, ok=not fault, detail=f"{files.settings} {detail}", cure=cure)


def _command_fault(entry: Json) -> str | None:
    program, arguments = entry.get("command"), entry.get("args")
    if not isinstance(program, str) or not isinstance(arguments, list) or "mcp" not in arguments:
        return "does not start `dowse mcp`"
    if _has_variable(program) or shutil.which(program):
        return None
    return f"starts {program}, which {'cannot be run' if os.path.exists(program) else 'was not found'}"


def _root_fault(agent: Agent, entry: Json) -> str | None:
    roots = server_options(entry)[0]
    if agent.needs_root and not roots:
        return f"gives no --root, and {agent.title} opens no project by itself"
    fixed = (root for root in map(os.path.expanduser, roots) if os.path.isabs(root) and not _has_variable(root))
    return next((f"gives the root {root}, which is not a folder" for root in fixed if not os.path.isdir(root)), None)


def _remarks(agent: Agent, entry: Json) -> str:
    """Sentences on what is unusual but may be meant, and so is no fault."""
    environment = entry.get("env")
    home = environment.get("DOWSE_HOME") if isinstance(environment, dict) else None
    remarks = {
        " It is switched off there.": entry.get("disabled") is True or entry.get("enabled") is False,
        " That is not an absolute path, so it depends on the agent's PATH.": not (
            os.path.isabs(entry["command"]) or _has_variable(entry["command"])
        ),
        " It passes on none of your variables, such as a proxy; `dowse setup` adds their names.": (
            agent.strips_environment and "env_vars" not in entry
        ),
        " Its DOWSE_HOME is not this command's, so it has an index of its own.": (
            _folder(home) != _folder(os.environ.get("DOWSE_HOME"))
        ),
    }
    return "".join(remark for remark, applies in remarks.items() if applies)


def _folder(path: object) -> str | None:
    return os.path.abspath(os.path.expanduser(str(path))) if path else None


def _has_variable(text: str) -> bool:
    """Whether it holds something like `${workspaceFolder}`, which only the agent can fill in."""
    return "${" in text
