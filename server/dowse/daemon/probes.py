"""One query's vector for each workspace that it searches, made once for each model."""

from dowse.daemon.call import Call
from dowse.host.endpoint_host import EndpointHost
from dowse.host.workspace import Workspace
from dowse.index.snapshot import Snapshot
from dowse.index.vectors import QueryVector
from dowse.query.search.query import Query


class Probes:
    def __init__(self, call: Call, query: Query) -> None:
        self._call, self._query = call, query
        self._made: dict[object, QueryVector | None] = {}

    def of(self, workspace: Workspace, snapshot: Snapshot) -> QueryVector | None:
        host, notes = self._call.engine.embedder.models.of(workspace), self._call.notes
        if not isinstance(host, EndpointHost):
            if host not in self._made:
                self._made[host] = host.probe(self._query.gist)
            return self._made[host]
        if snapshot.buffers:
            notes.append("Unsaved text is never sent to the endpoint, so it is ranked by keywords.")
        if host not in self._made:
            self._made[host], note = host.probe(self._query.text, self._query.gist)
            notes += [note] if note else []
        return self._made[host]
