import signal
import subprocess
import sys
import time

from bare_pipes import FramedPipe

# Enum values and shapes that no release of the protocol has.
FROM_THE_FUTURE = {
    "trace": "compact",
    "initializationOptions": {"navigation": True},
    "capabilities": {
        "general": {"positionEncodings": ["utf-7", 9, "utf-8"], "markdown": True},
        "window": [],
        "workspace": {"symbol": {"symbolKind": {"valueSet": [1, 99]}}, "workspaceEdit": {"failureHandling": "retry"}},
        "textDocument": {"hover": {"contentFormat": ["html"]}, "semanticTokens": {}, "documentSymbol": 7},
    },
}


def test_nothing_that_a_client_or_a_library_does_breaks_the_stream(dowse, library, tmp_path):
    search = {"command": "dowse.search", "arguments": [{"query": "overdue_fee"}]}
    with FramedPipe(dowse, tmp_path / "site", "lsp") as pipe:
        assert pipe.request("workspace/symbol", {"query": "early"})["error"]["code"] == -32002
        greeting = pipe.request("initialize", FROM_THE_FUTURE | {"rootUri": library.as_uri()})
        assert greeting["result"]["capabilities"]["positionEncoding"] == "utf-8"
        pipe.send("initialized", {})
        name = {"start": {"line": 0, "character": 4}, "end": {"line": 0, "character": 15}}
        item = {"name": "overdue_fee", "kind": 99, "tags": [7], "range": name, "selectionRange": name}
        item["uri"] = (library / "lending/fines.py").as_uri()
        dowse.json("index", cwd=library)
        [call] = pipe.request("callHierarchy/incomingCalls", {"item": item})["result"]
        assert call["from"]["name"] == "Loan.settle"
        pipe.process.send_signal(signal.SIGUSR1)
        request = b'{"jsonrpc": "2.0", "id": 1, "method": "%s", "params": %s}'
        for data, request_id, code in [
            (b"Content-Length: many\r\n\r\n", None, -32700),
            (pipe.frame(b"not json"), None, -32700),
            (pipe.frame(b"\xff"), None, -32700),
            (pipe.frame(b"[" * 100_000), None, -32700),
            (pipe.frame(b"[]"), None, -32600),
            (pipe.frame(b'{"id": 1, "method": "shutdown"}'), 1, -32600),
            (pipe.frame(request % (b"workspace/symbol", b"{}")), 1, -32602),
            (pipe.frame(request % (b"workspace/symbol", b'{"query": null}')), 1, -32602),
            (pipe.frame(request % (b"workspace/symbol", b'{"query": "\\ud800"}')), 1, -32803),
            (pipe.frame(request % (b"textDocument/hover", b"7")), 1, -32601),
        ]:
            pipe.write(data)
            answer = pipe.receive()
            assert (answer["id"], answer["error"]["code"]) == (request_id, code), data[:120]
        pipe.send("textDocument/didOpen", {"textDocument": 7})
        assert "Malformed textDocument/didOpen" in pipe.receive()["params"]["message"]

        pipe.request("workspace/executeCommand", search)
        for number in range(30):
            pipe.send("workspace/executeCommand", search, id=number)
            pipe.send("$/cancelRequest", {"id": number})
        answers = [pipe.receive() for _ in range(30)]
        assert sorted(answer["id"] for answer in answers) == list(range(30))
        assert {answer["error"]["code"] for answer in answers if "error" in answer} == {-32800}
        started = time.monotonic()
        assert pipe.request("workspace/executeCommand", search)["result"]["results"]
        assert time.monotonic() - started < 5

        pipe.process.stdin.close()
        assert pipe.process.wait(10) == 0


def test_the_server_ends_with_its_editor_though_its_input_stays_open(dowse, tmp_path):
    with FramedPipe(dowse, tmp_path / "site", "lsp") as pipe:
        with subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as editor:
            pipe.request("initialize", {"capabilities": {}, "processId": editor.pid})
        assert pipe.process.wait(10) == 0
