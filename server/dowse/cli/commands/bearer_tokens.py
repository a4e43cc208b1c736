"""The tokens that let agents into `dowse mcp --http`."""

from argparse import Namespace
from typing import TYPE_CHECKING

from dowse.api.arguments import Json
from dowse.cli.command import SUCCESS, argument, command
from dowse.cli.commands.servers import existing_roots
from dowse.cli.output import Output, Span, remark
from dowse.cli.requests import present
from dowse.core.errors import DowseError

if TYPE_CHECKING:
    from dowse.mcp.bearer_tokens import BearerToken


@command(
    "token",
    "add, list or revoke the tokens of `dowse mcp --http`",
    argument("action", "add prints the token, once", choices=["add", "list", "revoke"]),
    argument("name", "the token's name in the audit log", nargs="?", metavar="NAME"),
    argument(
        "--root", "a folder that a new token reaches; may be repeated", action="append", default=[], metavar="DIR"
    ),
)
def token(arguments: Namespace) -> int:
    from dowse.mcp import bearer_tokens

    match arguments.action, arguments.name, arguments.root:
        case "add", str(name), [_, *_]:
            added, secret = bearer_tokens.add(name, existing_roots(arguments.root))
            present(arguments, _describe(added) | {"token": secret}, _render_added)
        case "list", None, []:
            present(arguments, {"results": list(map(_describe, bearer_tokens.load()))}, _render_list)
        case "revoke", str(name), []:
            present(arguments, _describe(bearer_tokens.revoke(name)), lambda out, _: out.line(f"Revoked {name}."))
        case _:
            raise DowseError("Use `dowse token add NAME --root DIR`, `dowse token list` or `dowse token revoke NAME`.")
    return SUCCESS


def _describe(token: "BearerToken") -> Json:
    return {"name": token.name, "roots": list(token.roots), "created_at": token.created_at}


def _render_added(out: Output, reply: Json) -> None:
    out.line(reply["token"])
    remark("Copy it now: Dowse keeps only its hash.")


def _render_list(out: Output, reply: Json) -> None:
    if not reply["results"]:
        remark("There are no tokens.")
        return
    titles = [Span(title, "dim") for title in ("NAME", "CREATED", "ROOTS")]
    out.table([titles, *([each["name"], each["created_at"], ", ".join(each["roots"])] for each in reply["results"])])
