"""What each real agent's model pays for Dowse, in tokens of four characters, and how often Dowse is ready in time.

It needs the agents that `make test-agents` installs, and the model in its cache. Run it with `PYTHONPATH=tests`.
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from huggingface_hub.constants import HF_HUB_CACHE

from agents.drivers import DRIVERS
from agents.session import AgentUser
from agents.wires import LIST_TOOLS
from dowse.api import limits
from dowse.mcp.tools import INSTRUCTIONS, TOOLS

SAMPLE = Path(__file__).parents[2] / "server/dowse/sources"


def tokens(characters):
    return f"{characters / limits.CHARACTERS_PER_TOKEN:,.0f}"


def listed_characters(agent, user):
    """The size of every tool's declaration, once the model has looked them all up."""
    if agent == "codex":
        return len(*user.converse([(LIST_TOOLS, {})]).results)
    # Calling a tool loads it. Most of these calls lack arguments and fail, and clear_index clears the scratch copy.
    calls = [(name, {}) for name in TOOLS]
    declared = user.converse(calls if agent == "claude-code" else []).last_tools
    ours = [tool for name, tool in declared.items() if "dowse" in name]
    assert len(ours) == len(TOOLS)
    return len(json.dumps(ours, ensure_ascii=False, separators=(",", ":")))


def measure(agent, user, query, races):
    without = user.converse([], waits=False)
    user.set_up()
    user.run("index")
    searched = user.converse([("search_code", {"query": query})])
    in_time = sum(INSTRUCTIONS[:40] in user.converse([], waits=False).first_request for _ in range(races))
    up_front = len(searched.first_request) - len(without.first_request)
    sizes = (up_front, listed_characters(agent, user), len(*searched.results))
    return [*map(tokens, sizes), f"{in_time} of {races}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", default=[*DRIVERS])
    parser.add_argument("--folder", type=Path, default=SAMPLE, help="the code to search, which is copied first")
    parser.add_argument("--query", default="stop credentials from leaking")
    parser.add_argument("--races", type=int, default=6, help="starts with the agent's own wait for a server")
    arguments = parser.parse_args()
    print("| Agent | Added to the first request | Whole tool list | A search | In the first request |")
    print("|---|---|---|---|---|")
    for agent in arguments.agents:
        with tempfile.TemporaryDirectory() as scratch:
            project = shutil.copytree(arguments.folder, Path(scratch, "project"))
            with AgentUser(agent, Path(scratch), project, HF_HUB_CACHE=HF_HUB_CACHE) as user:
                print(
                    "|", " | ".join([agent, *measure(agent, user, arguments.query, arguments.races)]), "|", flush=True
                )


if __name__ == "__main__":
    main()
