"""A stand-in for a model: it makes a list of tool calls, one a turn, and keeps what it is sent."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# Each run has a network of its own, so the port is always free.
PORT = 8014
URL = f"http://127.0.0.1:{PORT}"


class StandIn(ThreadingHTTPServer):
    def __init__(self, wire, calls):
        super().__init__(("127.0.0.1", PORT), _Handler)
        self.wire, self.calls, self.requests = wire, calls, []

    def answer(self, request):
        """The events of one turn. The request alone decides them, so a retry does no harm."""
        if not self.wire.tools(request):  # The agent wants a title or a summary.
            return self.wire.say("Done.")
        self.requests.append(request)
        made = len(self.wire.results(request))
        if made == len(self.calls):
            return self.wire.say("Done.")
        name, arguments = self.calls[made]
        return self.wire.call(request, made, name, arguments)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.path.partition("?")[0].endswith(self.server.wire.path):
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in self.server.answer(request):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass
