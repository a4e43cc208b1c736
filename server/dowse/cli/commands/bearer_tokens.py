"""The command for the bearer tokens that let agents into `dowse mcp --http`."""

from argparse import Namespace

from msgspec import Struct

from dowse.cli import paths
from dowse.cli.command import argument, command, repeatable
from dowse.cli.output import Output, Parts, remark
from dowse.cli.requests import present
from dowse.core.errors import DowseError


class TokenInfo(Struct, omit_defaults=True):
    """A bearer token without its hash. The secret, `token`, is there only when it has just been made."""

    name: str
    roots: tuple[str, ...]
    created_at: str
    token: str = ""


class TokenList(Struct):
    results: list[TokenInfo]


@command(
    "token",
    "add, list or revoke the tokens of `dowse mcp --http`",
    argument("action", "add prints the token, once", choices=["add", "list", "revoke"]),
    argument("name", "the token's name in the audit log", nargs="?", metavar="NAME"),
    repeatable("--root", "a folder that a new token reaches; may be repeated", "DIR"),
)
def token(arguments: Namespace) -> int:
    from dowse.mcp import bearer_tokens

    match arguments.action, arguments.name, arguments.root:
        case "add", str(name), [_, *_]:
            new, secret = bearer_tokens.add(name, [*map(paths.existing_root, arguments.root)])
            return present(arguments, TokenInfo(name, new.roots, new.created_at, secret), _render_added)
        case "list", None, []:
            known = [TokenInfo(each.name, each.roots, each.created_at) for each in bearer_tokens.load()]
            return present(arguments, TokenList(known), _render_list)
        case "revoke", str(name), []:
            old = bearer_tokens.revoke(name)
            revoked = TokenInfo(name, old.roots, old.created_at)
            return present(arguments, revoked, lambda out, _: out.line(f"Revoked {name}."))
    raise DowseError("Use `dowse token add NAME --root DIR`, `dowse token list` or `dowse token revoke NAME`.")


def _render_added(out: Output, reply: TokenInfo) -> None:
    out.record(reply.token)
    remark("Copy it now: Dowse keeps only its hash.")


def _render_list(out: Output, reply: TokenList) -> None:
    rows: list[Parts] = [[each.name, each.created_at, ", ".join(each.roots)] for each in reply.results]
    out.listing(("NAME", "CREATED", "ROOTS"), rows, "There are no tokens.")
