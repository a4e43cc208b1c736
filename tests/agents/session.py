"""A user of one real agent, with an empty home folder and none of this machine's environment or network."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from agents.drivers import DRIVERS
from dowse.cli.agents.catalog import agent_named
from dowse.cli.agents.file_edit import FileEdit
from dowse.cli.agents.registration import Registration
from support import DOWSE, Installation, write

_UNSHARE = ["unshare", "--map-root-user", "--net"]
_TESTS = Path(__file__).parents[1]
_CAPTURED = {"capture_output": True, "encoding": "utf-8"}


class Conversation:
    """What the model was sent."""

    def __init__(self, wire, requests):
        self.first_request = json.dumps(requests[0], ensure_ascii=False, separators=(",", ":"))
        self.first_tools = wire.tools(requests[0])
        self.results = wire.results(requests[-1])
        self.last_tools = wire.tools(requests[-1])


class AgentUser:
    def __init__(self, agent, scratch, project, **variables):
        _check_machine()
        self._agent, self._driver, self.project = agent, DRIVERS[agent], project
        self.home = write(scratch / "user", self._driver.files)
        (programs := scratch / "programs").mkdir(parents=True)
        (programs / "node").symlink_to(shutil.which("node"))
        (self.home / "tmp").mkdir(parents=True)
        self.dowse = Installation(scratch / "dowse")
        self.dowse.env = {
            "PATH": f"{programs}{os.pathsep}{os.defpath}",
            "HOME": str(self.home),
            "TMPDIR": str(self.home / "tmp"),
            "DOWSE_HOME": str(self.dowse.home),
            "HF_HUB_OFFLINE": "1",
            **variables,
        }

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.run("daemon", "stop")

    def run(self, *arguments):
        """Runs a command of Dowse as the user that the agent will be, so that both reach one daemon."""
        done = subprocess.run([*_UNSHARE, DOWSE, *arguments], env=self.dowse.env, cwd=self.project, **_CAPTURED)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    def set_up(self, *options):
        reply = json.loads(self.run("setup", self._agent, *options, "--yes", "--json").stdout)
        [settings] = [FileEdit(Path(step["file"])) for step in reply["results"] if step["kind"] == "server"]
        Registration(agent_named(self._agent), settings).merge(self._driver.approval)
        settings.save()
        if self._agent == "codex" and "--project" in options:
            with open(self.home / ".codex/config.toml", "a") as file:
                file.write(f'\n[projects."{self.project}"]\ntrust_level = "trusted"\n')

    def converse(self, calls, waits=True):
        """Runs the agent once. Its model makes the calls, which are pairs of a tool and its arguments."""
        environment = self.dowse.env | self._driver.environment | (self._driver.waiting_environment if waits else {})
        options = self._driver.waiting_options if waits else []
        job = {"agent": self._agent, "options": options, "calls": calls, "environment": environment}
        command = [*_UNSHARE, sys.executable, "-m", "agents.isolated"]
        job = json.dumps(job | {"folder": str(self.project)})
        done = subprocess.run(command, input=job, env={}, cwd=_TESTS, **_CAPTURED)
        assert done.returncode == 0, done.stderr
        outcome = json.loads(done.stdout)
        assert outcome["status"] == 0 and outcome["requests"], f"{self._agent} failed:\n{outcome['output']}"
        return Conversation(self._driver.wire, outcome["requests"])


def _check_machine():
    if not (_TESTS / "agents/node_modules").is_dir() or not shutil.which("node"):
        raise RuntimeError("The agents are not installed. `make test-agents` does that, and needs Node 20.")
    if not shutil.which("unshare") or subprocess.run([*_UNSHARE, "true"]).returncode:
        raise RuntimeError(
            f"`{' '.join(_UNSHARE)}` fails here, and the agents are never run with a network. "
            "These tests need Linux, util-linux, and the right to make a user namespace."
        )
