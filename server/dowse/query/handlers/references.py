"""Every use of a definition."""

from collections.abc import Sequence

from dowse.api import limits, operations
from dowse.api.arguments import FindReferences
from dowse.api.replies import ReferencesReply, next_page_note
from dowse.api.results import Role
from dowse.core.text import counted
from dowse.query.context import QueryContext, WorkspaceView
from dowse.query.graph.calls import CallSite
from dowse.query.graph.files import Definition
from dowse.query.graph.mentions import unlisted_notes
from dowse.query.graph.results import location_of, site_finding
from dowse.query.handlers import answers
from dowse.query.handlers.subjects import about_definition, find_definition, note_callers_outside


@answers(operations.FIND_REFERENCES)
def find_references(context: QueryContext, arguments: FindReferences) -> ReferencesReply:
    limit, offset = context.clamp("limit", arguments.limit, limits.CALL_SITES), arguments.offset

    def answer(workspace: WorkspaceView) -> ReferencesReply:
        subject = find_definition(context, workspace, arguments.symbol)
        sites = references_of(context, workspace, subject, arguments.roles)
        if is_cut := len(sites) > offset + limit:
            context.notes.append(next_page_note(limit, len(sites), offset))
        elif sites and offset >= len(sites):
            context.notes.append(f"The offset is past the last of {counted(len(sites), 'reference')}.")
        findings = [site_finding(workspace.reader, site, subject) for site in sites[offset : offset + limit]]
        results = context.results(findings)
        return ReferencesReply(subject=location_of(subject), results=results, total=len(sites), truncated=is_cut)

    return about_definition(context, ReferencesReply, answer)


def references_of(
    context: QueryContext, workspace: WorkspaceView, subject: Definition, roles: Sequence[Role]
) -> list[CallSite]:
    """The uses in these roles, or in any if none is given, with notes on what is not among them."""
    note_callers_outside(context, workspace)
    sites = workspace.graph.references(subject)
    context.notes += unlisted_notes(workspace.graph, workspace.reader, [subject], sites)
    return [site for site in sites if not roles or site.role in roles]
