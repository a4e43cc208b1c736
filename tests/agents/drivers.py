"""How each real agent is started, and pointed at the stand-in."""

import json
import platform
from pathlib import Path
from typing import NamedTuple

from agents import wires
from agents.stand_in import URL

_MODULES = Path(__file__).with_name("node_modules")
_NATIVE = "linux-arm64" if platform.machine() == "aarch64" else "linux-x64"
_KEY = "not-a-key"
_PROMPT = "Look around."


class Driver(NamedTuple):
    wire: object
    command: list[str]
    environment: dict[str, str]
    # What the home folder holds before `dowse setup` runs.
    files: dict[str, str]
    # What its user then adds to Dowse's entry, as `dowse setup` advises, to be asked nothing.
    approval: dict[str, object]
    # The variables and options that make its first request wait for Dowse, however busy the machine is.
    waiting_environment: dict[str, str]
    waiting_options: list[str]


# The keys are the names that `dowse setup` takes.
DRIVERS = {
    "claude-code": Driver(
        wires.Messages(),
        [f"{_MODULES}/@anthropic-ai/claude-code-{_NATIVE}/claude", "-p", _PROMPT],
        {
            "ANTHROPIC_BASE_URL": URL,
            "ANTHROPIC_API_KEY": _KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            # It hides tools from Anthropic's own API, and from another address only with this.
            "ENABLE_TOOL_SEARCH": "true",
        },
        {".claude/settings.json": json.dumps({"permissions": {"allow": ["mcp__dowse"]}})},
        approval={},
        waiting_environment={
            "MCP_CONNECTION_NONBLOCKING": "false",
            "MCP_CONNECT_TIMEOUT_MS": "120000",
            "MCP_TIMEOUT": "120000",
        },
        waiting_options=[],
    ),
    "codex": Driver(
        wires.Responses(),
        ["node", f"{_MODULES}/@openai/codex/bin/codex.js", "exec", "--skip-git-repo-check", _PROMPT],
        {"STAND_IN_KEY": _KEY},
        {
            ".codex/config.toml": 'model_provider = "stand-in"\n\n[model_providers.stand-in]\nname = "stand-in"\n'
            f'base_url = "{URL}"\nwire_api = "responses"\nenv_key = "STAND_IN_KEY"\n'
        },
        approval={"default_tools_approval_mode": "approve"},
        waiting_environment={},
        waiting_options=[
            "-c",
            "mcp_optional_startup_grace_ms=120000",
            "-c",
            "mcp_servers.dowse.startup_timeout_sec=120",
        ],
    ),
    "gemini": Driver(
        wires.GenerateContent(),
        ["node", f"{_MODULES}/.bin/gemini", "--model", "gemini-2.5-pro", "-p", _PROMPT],
        {"GOOGLE_GEMINI_BASE_URL": URL, "GEMINI_API_KEY": _KEY, "GEMINI_CLI_TRUST_WORKSPACE": "true"},
        {
            ".gemini/settings.json": json.dumps(
                {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
            )
        },
        approval={"trust": True},
        waiting_environment={},
        waiting_options=[],
    ),
    "opencode": Driver(
        wires.ChatCompletions(),
        [f"{_MODULES}/opencode-{_NATIVE}/bin/opencode", "run", "--model", "stand-in/model", _PROMPT],
        {
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "npm_config_offline": "true",
        },
        {
            ".config/opencode/opencode.json": json.dumps(
                {
                    "provider": {
                        "stand-in": {
                            "npm": "@ai-sdk/openai-compatible",
                            "options": {"baseURL": URL, "apiKey": _KEY},
                            "models": {"model": {}},
                        }
                    }
                }
            )
        },
        approval={},
        waiting_environment={"OPENCODE_CONFIG_CONTENT": json.dumps({"experimental": {"mcp_timeout": 120_000}})},
        waiting_options=[],
    ),
}
