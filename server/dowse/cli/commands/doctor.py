"""The command that names each fault of an installation, with its cure."""

from argparse import Namespace

from dowse.api.replies import Reply
from dowse.api.results import Check
from dowse.cli.command import SUCCESS, command
from dowse.cli.output import Output, Parts, Span
from dowse.cli.requests import present
from dowse.core.errors import DowseError
from dowse.core.text import counted


@command("doctor", "check the installation, and say how to mend each fault")
def doctor(arguments: Namespace) -> int:
    from dowse.cli.checks import examine

    reply = examine()
    present(arguments, reply, _render_checks)
    if faults := [result.check for result in reply.results if not result.ok]:
        raise DowseError(f"Found {counted(len(faults), 'fault')}: {', '.join(dict.fromkeys(faults))}.")
    return SUCCESS


def _render_checks(out: Output, reply: Reply[Check]) -> None:
    rows: list[Parts] = []
    for result in reply.results:
        verdict = Span("ok", "green") if result.ok else Span("FAULT", "bold red")
        rows.append([verdict, result.check, result.detail])
        if result.cure and not result.ok:
            rows.append(["", "", Span(f"Cure: {result.cure}", "yellow")])
    out.table(rows)
