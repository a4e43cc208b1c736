"""The operations that are not queries: they ask the host to change something, or report on the host itself."""

from collections.abc import Callable
from typing import Any

from dowse.api.operations import Answer, Given, Operation
from dowse.host.request import Request

Command = Callable[[Request, Given], Answer]

COMMANDS: dict[str, Command[Any, Any]] = {}


def performs(operation: Operation[Given, Answer]) -> Callable[[Command[Given, Answer]], Command[Given, Answer]]:
    """Registers the decorated function for an operation. The type checker holds it to the operation's types."""
    return lambda command: COMMANDS.setdefault(operation.name, command)
