"""The command that lists the lines that match a pattern."""

import sys
from argparse import Namespace
from functools import partial
from itertools import groupby

from dowse.api import limits
from dowse.api.operations import SEARCH_TEXT
from dowse.api.replies import TextReply
from dowse.cli import paths
from dowse.cli.command import PATH, Argument, argument, command, counting_number, number, repeatable
from dowse.cli.hits import link
from dowse.cli.lines import Place, or_lines
from dowse.cli.output import Output, Span, output_to
from dowse.cli.requests import KEYWORDS, ask, present
from dowse.client.text_lines import definition_of, lines_shown, none_matched, shown_parts
from dowse.client.wording import TOP_LEVEL, grouped, index_of


def _switch(short: str, long: str, description: str) -> Argument:
    return lambda parser: parser.add_argument(short, long, help=description, action="store_true")


@command(
    "grep",
    "list every line that matches a pattern",
    argument(
        "pattern", "a regular expression, as for ripgrep; put -- before one that starts with -", metavar="PATTERN"
    ),
    PATH,
    _switch("-F", "--fixed-strings", "take the pattern as plain text"),
    _switch("-i", "--ignore-case", "match upper and lower case alike"),
    _switch("-w", "--word-regexp", "match whole words only"),
    repeatable("--ext", "only files with this ending, such as .py; may be repeated", "EXT"),
    number("--limit", "most lines (default: 50, but all of them for a pipe or with --format lines)"),
    argument("--offset", "lines to skip", type=partial(counting_number, least=0), default=0, metavar="N"),
    argument(
        "--format",
        "text (the default in a terminal) or lines: path:line:column: text, for pipes, editors and fzf",
        choices=("text", "lines"),
    ),
)
def grep(arguments: Namespace) -> int:
    arguments.format = arguments.format or ("text" if sys.stdout.isatty() else "lines")
    # A program that reads the lines would not see the note that more follow.
    wants_all = not (arguments.limit or arguments.json) and (arguments.format == "lines" or not sys.stdout.isatty())
    offset = arguments.offset
    while True:
        reply = _page(arguments, offset, limits.EDITOR_REFERENCES if wants_all else arguments.limit)
        render = or_lines(arguments, partial(_render_groups, offset=offset), _places)
        if not (wants_all and reply.truncated):
            return present(arguments, reply, render, none_matched(reply))
        render(output_to(sys.stdout), reply)
        offset += len(reply.results)


def _page(arguments: Namespace, offset: int, limit: int | None) -> TextReply:
    return ask(
        SEARCH_TEXT,
        KEYWORDS,
        pattern=arguments.pattern,
        path=paths.absolute(arguments.path),
        literal=arguments.fixed_strings,
        ignoreCase=arguments.ignore_case,
        wholeWord=arguments.word_regexp,
        extensionFilter=arguments.ext,
        limit=limit,
        offset=offset,
    )


def _places(reply: TextReply) -> list[Place]:
    return [Place(hit, hit.start_line, hit.name_column or 0) for hit in reply.results]


def _render_groups(out: Output, reply: TextReply, offset: int) -> None:
    root = index_of(reply).root
    for path, in_file in grouped(reply.results, lambda hit: hit.path).items():
        is_unsaved, width = in_file[0].source == "buffer", max(len(str(hit.start_line)) for hit in in_file)
        out.line(Span(paths.from_here(root, path), "bold magenta"), Span("  (unsaved)" * is_unsaved, "dim"))
        has_titles = any(hit.symbol or hit.cell for hit in in_file)
        for _, run in groupby(in_file, definition_of):
            first, *_ = hits = list(run)
            if has_titles:
                cell = f"  (cell {first.cell})" if first.cell else ""
                out.line("  ", Span(first.symbol or TOP_LEVEL, "bold"), Span(cell, "dim"))
            for hit in hits:
                before, match, after = shown_parts(hit)
                line = link(root, path, hit.start_line)._replace(text=f"{hit.start_line:>{width}}", style="dim")
                out.line("    ", line, "  ", before, Span(match, "bold red"), after)
        out.line()
    if reply.results:
        out.line(Span(lines_shown(reply, offset, len(reply.results)), "dim"))
