"""The clients of the soak: real editors' and agents' servers, and the command line. Each owns one file."""

import itertools
import json
import time

from bare_pipes import FramedPipe, Pipe
from support import write

_PATIENCE_SECONDS = 60


class RefusedError(Exception):
    """The client got an error, which is neither a stale nor a lost result."""


def source(name):
    return f'def {name}(order):\n    """Price step {name} of an order."""\n    return order.total\n'


class Client:
    def __init__(self, number, dowse, root, tally):
        self.dowse, self.root, self.tally = dowse, root, tally
        self.path, self.names = f"own/client{number}.py", (f"client{number}_step{n}" for n in itertools.count())
        self.name = None

    def close(self):
        pass

    def defined(self, name):
        return any(hit["symbol"] == name for hit in self.ask("symbol", name)["results"])

    def expect(self, present, absent):
        """What was replaced is never returned again, and what replaced it is returned soon."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        if absent and self.defined(absent):
            self.tally.fault(f"stale: {absent}")
        while not self.defined(present):
            if time.monotonic() > deadline:
                self.tally.fault(f"lost: {present}")
                return
            time.sleep(0.05)
        self.tally.count("changes checked")

    def save(self):
        old, self.name = self.name, next(self.names)
        write(self.root, {self.path: source(self.name)})
        self.expect(self.name, old)

    def search(self, words):
        for hit in self.ask("search", words)["results"]:
            if hit["kind"] == "function" and hit.get("snippet") and hit["symbol"] not in hit["snippet"]:
                self.tally.fault(f"snippet of another version: {hit['symbol']}")
        self.tally.count("searches checked")

    change = save


class Terminal(Client):
    def ask(self, kind, words):
        if (done := self.dowse.run(kind, words, self.root, "--json")).returncode > 1:
            raise RefusedError(done.stderr)
        return json.loads(done.stdout)


class Agent(Client):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.pipe = Pipe(self.dowse, self.root.parent / "site", "mcp", "--root", self.root)
        self.pipe.greet()

    def close(self):
        self.pipe.__exit__(None, None, None)

    def ask(self, kind, words):
        result = self.pipe.call(
            *(("find_symbol", {"name": words}) if kind == "symbol" else ("search_code", {"query": words}))
        )
        if result.get("isError"):
            raise RefusedError(result["content"][0]["text"])
        return result["structuredContent"]


class Editor(Client):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.document = {"uri": (self.root / self.path).as_uri(), "version": 1}
        self.pipe = FramedPipe(self.dowse, self.root.parent / "site", "lsp")
        self.pipe.request("initialize", {"capabilities": {}, "rootUri": self.root.as_uri()})
        self.pipe.send("initialized", {})
        self.pipe.send("textDocument/didOpen", {"textDocument": self.document | {"languageId": "python", "text": ""}})

    close = Agent.close

    def ask(self, kind, words):
        argument = {"name" if kind == "symbol" else "query": words}
        answer = self.pipe.request("workspace/executeCommand", {"command": f"dowse.{kind}", "arguments": [argument]})
        if "error" in answer:
            raise RefusedError(answer["error"]["message"])
        return answer["result"]

    def change(self):
        old, self.name = self.name, next(self.names)
        edit = {"textDocument": self.document, "contentChanges": [{"text": source(self.name)}]}
        self.pipe.send("textDocument/didChange", edit)
        if not self.defined(self.name):
            self.tally.fault(f"an editor did not see its own edit: {self.name}")
        if self.name.endswith(("0", "5")):
            write(self.root, {self.path: source(self.name)})
            self.pipe.send("textDocument/didSave", {"textDocument": self.document})
        self.expect(self.name, old)
