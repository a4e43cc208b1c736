"""Every line that matches a pattern."""

from dataclasses import replace

from dowse.api import limits, operations
from dowse.api.arguments import SearchText
from dowse.api.replies import TextReply, next_page_note
from dowse.core.text import counted
from dowse.query.context import QueryContext
from dowse.query.handlers import answers
from dowse.query.handlers.searching import _ending
from dowse.query.text.hits import text_hit
from dowse.query.text.matching import Pattern
from dowse.query.text.scanning import Scan


@answers(operations.SEARCH_TEXT)
def search_text(context: QueryContext, arguments: SearchText) -> TextReply:
    # A pipe or an editor's list takes far more lines than a model does.
    most = limits.TEXT_LINES if context.options.snippets == "budget" else limits.EDITOR_REFERENCES
    page = range(arguments.offset, arguments.offset + context.clamp("limit", arguments.limit, most))
    endings = tuple(map(_ending, arguments.extension_filter))
    scan = Scan(Pattern(arguments.pattern, arguments.literal, arguments.ignore_case, arguments.whole_word))
    reply = TextReply(results=[])
    for workspace in context.workspaces:
        for file, line in scan.lines(workspace, replace(workspace.target.scope, endings=endings)):
            if reply.total in page:
                reply.results.append(hit := text_hit(file, line))
                hit.root = str(workspace.target.root) if len(context.workspaces) > 1 else None
            reply.total += 1

    if reply.total > page.stop:
        reply.truncated = True
        context.notes.append(next_page_note(len(page), reply.total, page.start))
    elif reply.total and not reply.results:
        context.notes.append(f"The offset is past the last of {counted(reply.total, 'line')}.")
    context.notes += scan.notes()
    if not reply.total:
        context.notes.append("Hidden and ignored files, and dependency folders, are not searched.")
    return reply
