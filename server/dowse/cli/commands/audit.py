"""The command that shows who called what."""

from argparse import ArgumentTypeError, Namespace

from dowse.api.arguments import Json
from dowse.cli.command import NOTHING_FOUND, SUCCESS, argument, command, counting_number
from dowse.cli.output import Output, Span, remark
from dowse.cli.requests import present
from dowse.core.text import counted

_COLUMNS = ("time", "client", "tool", "workspace", "outcome", "results", "duration_ms")


def _moment(text: str) -> str:
    """Spelled as the log spells it, so that the two compare as text."""
    from datetime import UTC, datetime

    try:
        moment = datetime.fromisoformat(text)
        return (moment.astimezone(UTC) if moment.tzinfo else moment).isoformat()[:19]
    except (ValueError, OverflowError):
        raise ArgumentTypeError(f"'{text}' is not a date or time, such as 2026-01-31 or 2026-01-31T09:00") from None


@command(
    "audit",
    "show who called what, the latest last; starts nothing",
    argument("--client", "only this client", metavar="NAME"),
    argument("--tool", "only this tool or operation", metavar="NAME"),
    argument("--workspace", "only this workspace, by its id in `dowse list`", metavar="ID"),
    argument("--since", "only from this date or time, in UTC", type=_moment, metavar="TIME"),
    argument("--limit", "most entries (default: 50)", type=counting_number, default=50, metavar="N"),
)
def audit(arguments: Namespace) -> int:
    import msgspec

    from dowse.core.audit import read

    wanted = {key: value for key in ("client", "tool", "workspace") if (value := getattr(arguments, key))}
    entries = list(read())
    fitting = [
        entry
        for entry in entries
        if entry and entry.time >= (arguments.since or "") and all(getattr(entry, key) == wanted[key] for key in wanted)
    ]
    notes = []
    if damaged := entries.count(None):
        notes.append(f"Left out: {counted(damaged, 'damaged line')}.")
    if len(fitting) > arguments.limit:
        notes.append(f"These are the last {arguments.limit:,} of {len(fitting):,}; --limit shows more.")
    present(arguments, {"results": msgspec.to_builtins(fitting[-arguments.limit :]), "notes": notes}, _render)
    return SUCCESS if fitting else NOTHING_FOUND


def _render(out: Output, reply: Json) -> None:
    if not reply["results"]:
        remark("No entries.")
        return
    rows = [["-" if entry[key] is None else str(entry[key]) for key in _COLUMNS] for entry in reply["results"]]
    out.table([[Span(key.upper(), "dim") for key in _COLUMNS], *rows])
