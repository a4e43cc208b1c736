"""How an agent starts this installation's `dowse mcp`, with none of the shell's environment."""

import os
import sys
from argparse import ArgumentError, ArgumentParser
from pathlib import Path

from dowse.api.arguments import Json
from dowse.cli.agents.catalog import Agent
from dowse.client import environments

_STATE_VARIABLES = ("XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
_MODEL_VARIABLES = ("HF_HOME", "HF_HUB_CACHE")


def entry_for(agent: Agent, existing: Json, roots: list[str]) -> Json:
    """The keys that Dowse sets. Earlier roots stay unless there are new ones, and other options always do."""
    program, *start = _command_line()
    earlier_roots, options = server_options(in_usual_form(agent, existing))
    arguments = [*start, "mcp", *(word for root in roots or earlier_roots for word in ("--root", root)), *options]
    entry: Json = {"type": agent.transport} if agent.transport else {}
    entry |= {"command": [program, *arguments]} if agent.lists_command else {"command": program, "args": arguments}
    if environment := _folder_variables():
        entry["environment" if agent.lists_command else "env"] = environment
    if agent.strips_environment:
        named = earlier if isinstance(earlier := existing.get("env_vars"), list) else []
        entry["env_vars"] = [*named, *(name for name in environments.VARIABLES if name not in named)]
    return entry


def in_usual_form(agent: Agent, entry: Json) -> Json:
    """The entry with `command`, `args` and `env` as most agents spell them."""
    if not agent.lists_command:
        return entry
    program, *arguments = words if isinstance(words := entry.get("command"), list) and words else [None]
    return entry | {"command": program, "args": arguments, "env": entry.get("environment")}


def server_options(entry: Json) -> tuple[list[str], list[str]]:
    """The roots, and the other words after `mcp`."""
    words = entry.get("args")
    if not isinstance(words, list) or "mcp" not in words:
        return [], []
    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--root", action="append", default=[])
    try:
        known, others = parser.parse_known_args([*map(str, words[words.index("mcp") + 1 :])])
    except ArgumentError:
        return [], []
    return known.root, others


def _command_line() -> list[str]:
    """The words that start Dowse. Links are not followed: an installer's outlives the folder that it points to."""
    name = "dowse.exe" if sys.platform == "win32" else "dowse"
    for neighbour in (sys.argv[0], sys.executable):
        script = Path(os.path.abspath(neighbour)).with_name(name)
        if script.is_file() and os.access(script, os.X_OK):
            return [str(script)]
    return [sys.executable, "-P", "-m", "dowse"]


def _folder_variables() -> dict[str, str]:
    """The variables that name Dowse's folders. Without them the agent would get its own daemon, index and model."""
    state = ("DOWSE_HOME",) if os.environ.get("DOWSE_HOME") else _STATE_VARIABLES
    cache = ("XDG_CACHE_HOME",) if not any(map(os.environ.get, _MODEL_VARIABLES)) else ()
    names = (*state, *cache, *_MODEL_VARIABLES)
    return {name: os.path.abspath(os.path.expanduser(os.environ[name])) for name in names if os.environ.get(name)}
