"""From the words after `dowse` to the command that they name. Only the chosen command's parser is built."""

import sys
from argparse import ArgumentParser, HelpFormatter
from typing import NoReturn

import dowse.cli.commands  # noqa: F401  (fills COMMANDS)
from dowse import __version__
from dowse.cli.command import COMMANDS, SUCCESS, add_arguments
from dowse.cli.output import Span, output_to
from dowse.core.errors import DowseError

# The first command of each group in `dowse --help`, and the group's title.
_GROUPS = {
    "search": "find code",
    "refs": "follow code",
    "libraries": "libraries",
    "index": "indexes",
    "setup": "set-up and servers",
}


class _WholeWords(HelpFormatter):
    """Help that is wrapped only at spaces. By default argparse also breaks long words, and flags at their hyphens."""

    def _split_lines(self, text: str, width: int) -> list[str]:
        import textwrap  # Only help needs it.

        return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "\n".join(indent + line for line in self._split_lines(text, width))


class _Parser(ArgumentParser):
    def print_help(self, file: object = None) -> None:
        out = output_to(sys.stdout)
        for line in self.format_help().splitlines():
            out.line(line)

    def error(self, message: str) -> NoReturn:
        if message.endswith("required: PATTERN"):
            message += "; put -- before one that starts with -"
        raise DowseError(f"{message[:1].upper()}{message[1:]}. See `{self.prog} --help`.")


def run(words: list[str]) -> int:
    """Runs the command, and gives its exit status."""
    if words[:1] == ["--json"] and len(words) > 1:
        words = [words[1], words[0], *words[2:]]
    name, *rest = words or ["--help"]
    if name == "help" and rest:
        name, rest = rest[0], ["--help"]
    if name in ("-h", "--help", "help"):
        _print_overview()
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


def _print_overview() -> None:
    out, width = output_to(sys.stdout), max(map(len, COMMANDS))
    out.line("usage: dowse COMMAND [ARGUMENTS] [--json]")
    out.line()
    out.line("Local code search by meaning or by name, for the terminal, editors and agents.")
    for name, each in COMMANDS.items():
        if title := _GROUPS.get(name):
            out.line()
            out.line(Span(f"{title}:", "bold"))
        out.table([["", name.ljust(width), each.summary]])
    out.line()
    out.line(Span("options:", "bold"))
    out.table(
        [["", "-h, --help", "show this; after a command, show its arguments"], ["", "--version", "show the version"]]
    )
    out.line()
    out.line(Span("example:", "bold"))
    out.line('  dowse search "retry a failed request" --ext .py')


def _parser_for(name: str) -> ArgumentParser:
    summary = COMMANDS[name].summary
    description = f"{summary[0].upper()}{summary[1:]}."
    parser = _Parser(prog=f"dowse {name}", description=description, allow_abbrev=False, formatter_class=_WholeWords)
    add_arguments(parser, COMMANDS[name])
    return parser


def _unknown(name: str) -> DowseError:
    from difflib import get_close_matches

    guess = "".join(f" Did you mean `{match}`?" for match in get_close_matches(name, COMMANDS, n=1))
    return DowseError(f"There is no command `{name}`.{guess} See `dowse --help`.")
