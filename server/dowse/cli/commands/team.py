"""Commands about the store of vectors that a team shares."""

from argparse import ArgumentTypeError, Namespace

from dowse.api.arguments import Json
from dowse.cli import paths
from dowse.cli.command import PATH, SUCCESS, argument, command
from dowse.cli.output import Output
from dowse.cli.requests import ask, present
from dowse.client.protocol import Options
from dowse.core.errors import DowseError
from dowse.core.text import counted


def _shard(text: str) -> Json:
    shard, _, shards = text.partition("/")
    if not (shard.isdecimal() and shards.isdecimal() and 1 <= int(shard) <= int(shards)):
        raise ArgumentTypeError(f"'{text}' is not I/N with I from 1 to N, such as 2/4")
    return {"shard": int(shard), "shards": int(shards)}


@command(
    "team",
    "fill, measure or tidy the vectors that a team shares",
    argument(
        "action",
        "push uploads what the store lacks; status shows how much it covers; compact tidies it",
        choices=["push", "status", "compact"],
    ),
    PATH,
    argument("--shard", "push only share I of N, counted from 1", type=_shard, metavar="I/N"),
)
def team(arguments: Namespace) -> int:
    if arguments.shard and arguments.action != "push":
        raise DowseError("Only `dowse team push` takes --shard.")
    request = {"path": paths.absolute(arguments.path), **(arguments.shard or {})}
    present(arguments, ask(f"team_{arguments.action}", request, Options(wait="keyword")), _render)
    return SUCCESS


def _render(out: Output, reply: Json) -> None:
    team = reply["team"]
    if "dropped" in team:
        dropped = f"{team['dropped']:,} repeated or malformed"
        out.line(f"{team['store']} holds {counted(team['stored'], 'vector')}, after dropping {dropped}.")
        return
    if "pushed" in team:
        out.line(f"Pushed {counted(team['pushed'], 'vector')}.")
    percent = 100 * team["covered"] // team["vectors"] if team["vectors"] else 100
    out.line(f"{team['store']} covers {team['covered']:,} of {counted(team['vectors'], 'vector')} ({percent}%).")
