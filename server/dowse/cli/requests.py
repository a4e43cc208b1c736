"""The two steps of most commands: ask the daemon, then present its reply."""

import contextlib
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Sized
from typing import Any, TypeVar

from dowse.api.operations import GET_INDEXING_STATUS, Answer, Operation
from dowse.api.replies import Reply
from dowse.cli import paths
from dowse.cli.command import NOTHING_FOUND, SUCCESS
from dowse.cli.output import Output, output_to, print_json, remark
from dowse.cli.progress import ProgressDisplay
from dowse.client import environments
from dowse.client.connection import Client
from dowse.client.protocol import Identity, Options
from dowse.client.wording import index_of
from dowse.core.errors import DowseError

Shown = TypeVar("Shown")

TERMINAL_USER = Identity("cli", environments=environments.activated())
KEYWORDS, VECTORS = Options(wait="keyword"), Options(wait="semantic")
_DEFAULTS = Options()


def ask(operation: Operation[Any, Answer], options: Options = _DEFAULTS, /, **arguments: object) -> Answer:
    given = {name: value for name, value in arguments.items() if value is not None}
    with contextlib.closing(Client(TERMINAL_USER)) as client, contextlib.closing(ProgressDisplay()) as progress:
        return client.call(operation, given, options, progress.update)


def locate(named_file: str, folder: str | None) -> tuple[str, str]:
    """The absolute file, and the folder to ask about. Only the daemon knows where the file's workspace begins."""
    file, folder = paths.locate(named_file, folder)
    return file, folder or index_of(ask(GET_INDEXING_STATUS, path=os.path.dirname(file))).root


def present(
    arguments: Namespace,
    reply: Shown,
    render: Callable[[Output, Shown], None],
    nothing: str = "",
    wanted: Sized | None = None,
) -> int:
    """Prints the reply, and gives the exit status.

    With `nothing`, it is a miss, told in those words, to have none of what is `wanted`: by default, the results.
    """
    is_miss = bool(nothing) and isinstance(reply, Reply) and not (reply.results if wanted is None else wanted)
    if arguments.json:
        print_json(reply)
    else:
        remarks = [nothing] if is_miss else []
        remarks += [f"note: {note}" for note in reply.notes] if isinstance(reply, Reply) else []
        out = output_to(sys.stdout)
        out.reserve(remarks)
        render(out, reply)
        for text in remarks:
            remark(text)
    if is_miss and isinstance(reply, Reply):
        # To a script, the status of a miss would say that there is nothing to find.
        require_sound_index(reply)
    return NOTHING_FOUND if is_miss else SUCCESS


def require_sound_index(reply: Reply[Any]) -> None:
    if reply.index and reply.index.state == "indexfailed":
        raise DowseError(f"Indexing failed: {reply.index.error}")
