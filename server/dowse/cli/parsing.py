"""From the words after `dowse` to the command that they name. Only the chosen command's parser is built."""

from argparse import ArgumentParser
from typing import NoReturn

import dowse.cli.commands  # noqa: F401  (fills COMMANDS)
from dowse import __version__
from dowse.cli.command import COMMANDS, SUCCESS
from dowse.core.errors import DowseError

_OVERVIEW = """\
usage: dowse COMMAND [ARGUMENTS] [--json]

Local code search by meaning or by name, for the terminal, editors and agents.

commands:
{commands}

options:
  -h, --help  show this; after a command, show its arguments
  --version   show the version

example:
  dowse search "retry a failed request" --ext .py"""


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise DowseError(f"{message[:1].upper()}{message[1:]}. See `{self.prog} --help`.")


def run(words: list[str]) -> int:
    """Runs the command, and gives its exit status."""
    if words[:1] == ["--json"] and len(words) > 1:
        words = [words[1], words[0], *words[2:]]
    name, *rest = words or ["--help"]
    if name == "help" and rest:
        name, rest = rest[0], ["--help"]
    if name in ("-h", "--help", "help"):
        print(_OVERVIEW.format(commands="\n".join(f"  {key:<10}  {it.summary}" for key, it in COMMANDS.items())))
        return SUCCESS
    if name == "--version":
        print(f"dowse {__version__}")
        return SUCCESS
    if name not in COMMANDS:
        raise _unknown(name)
    parser = _parser_for(name)
    arguments, left_over = parser.parse_known_args(rest)
    if left_over:
        # On older Pythons only this finds a PATH after an option, and only the first way honours `--`.
        arguments, left_over = parser.parse_known_intermixed_args(rest)
    if left_over:
        hint = "" if left_over[0].startswith("-") else "; words that belong together need quotes"
        parser.error(f"unexpected argument '{left_over[0]}'{hint}")
    return COMMANDS[name].handler(arguments)


def _parser_for(name: str) -> ArgumentParser:
    summary = COMMANDS[name].summary
    parser = _Parser(prog=f"dowse {name}", description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False)
    for add_argument in COMMANDS[name].arguments:
        add_argument(parser)
    parser.add_argument("--json", action="store_true", help="print the reply as JSON")
    return parser


def _unknown(name: str) -> DowseError:
    from difflib import get_close_matches

    guess = "".join(f" Did you mean `{match}`?" for match in get_close_matches(name, COMMANDS, n=1))
    return DowseError(f"There is no command `{name}`.{guess} See `dowse --help`.")
