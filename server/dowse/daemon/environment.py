"""The daemon's own environment, which follows its clients and not whoever started it."""

import os
import threading
from collections.abc import Callable, Hashable, Mapping

from dowse.client import environments

_FOLDERS = {"XDG_CONFIG_HOME": (".config", "settings"), "XDG_DATA_HOME": (".local/share", "added docs")}


class SharedEnvironment:
    """The variables of what all clients share. Who counts is every connected client, and the last of each name."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._lock = threading.Lock()
        self._inherited = environments.variables()
        self._in_force = _merged([self._inherited])
        # The newest comes last.
        self._clients: dict[Hashable, Mapping[str, str]] = {}

    def join(self, connection: Hashable, name: str, sent: Mapping[str, str] | None) -> Mapping[str, str]:
        """Takes in a greeting, and returns the variables for that client's own requests."""
        variables = self._inherited if sent is None else environments.variables(sent)
        with self._lock:
            # The work that a command starts goes on after it has left, so its variables stay under its name.
            self._clients.pop(name, None)
            self._clients[name] = self._clients[connection] = variables
            self._apply()
        return variables

    def leave(self, connection: Hashable) -> None:
        with self._lock:
            if self._clients.pop(connection, None) is not None:
                self._apply()

    def _apply(self) -> None:
        if (merged := _merged([*self._clients.values()])) != self._in_force:
            self._in_force = merged
            environments.adopt(merged)
            self._on_change()


def _merged(clients: list[Mapping[str, str]]) -> dict[str, str]:
    """Each group comes from the newest client that sets any of it. One client that is offline makes all so."""
    merged = {"HF_HUB_OFFLINE": "1"} if any(map(environments.is_offline, clients)) else {}
    for group in environments.SHARED:
        given = ({name: client[name] for name in group if name in client} for client in reversed(clients))
        merged |= next(filter(None, given), {})
    return merged


def moved_folders(variables: Mapping[str, str]) -> list[str]:
    """A sentence for each state folder that is not where a client with these variables would look for it."""
    if os.environ.get("DOWSE_HOME"):
        return []
    return [
        f"Another client has set {name}, so the {contents} in use are those of its folder."
        for name, (usual, contents) in _FOLDERS.items()
        if (in_force := os.environ.get(name))
        and os.path.realpath(in_force) != os.path.realpath(variables.get(name) or environments.home(variables) / usual)
    ]
