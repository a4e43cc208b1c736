"""Callers, callees and the call paths between two definitions."""

from itertools import islice

from dowse.api import limits, operations
from dowse.api.arguments import TraceCalls
from dowse.api.replies import TraceReply
from dowse.core.text import counted
from dowse.query.context import QueryContext, WorkspaceView
from dowse.query.graph.files import Definition
from dowse.query.graph.mentions import unfollowed_notes, unlisted_notes
from dowse.query.graph.results import location_of, site_finding
from dowse.query.graph.tracing import goes_on, routes, walk
from dowse.query.handlers import answers
from dowse.query.handlers.subjects import about_definition, find_definition, note_callers_outside

_NO_CALLS = "Only written calls were looked for: not operators, properties or functions that it passes on."


@answers(operations.TRACE_CALLS)
def trace_calls(context: QueryContext, arguments: TraceCalls) -> TraceReply:
    limit = context.clamp("limit", arguments.limit, limits.CALL_SITES)
    depth = context.clamp("depth", arguments.depth or (limits.CALL_DEPTH if arguments.to else 1), limits.CALL_DEPTH)

    def answer(workspace: WorkspaceView) -> TraceReply:
        subject = find_definition(context, workspace, arguments.symbol)
        reply = TraceReply(subject=location_of(subject), direction="path" if arguments.to else arguments.direction)
        if arguments.to:
            reply.goal = location_of(goal := find_definition(context, workspace, arguments.to))
            found, is_unfinished, is_deeper = routes(workspace.graph, subject, goal, depth)
            if is_unfinished:
                context.notes.append(
                    "The search for routes stopped early, since the calls spread far: some may be missed."
                )
            numbered = [(number, step) for number, route in enumerate(found, 1) for step in route]
            # A route is given whole or not at all.
            last = numbered[limit][0] if len(numbered) > limit else len(found) + 1
            kept = [(number, step) for number, step in numbered if number < max(last, 2)]
        else:
            is_upward = arguments.direction == "callers"
            steps = walk(workspace.graph, subject, is_upward, depth)
            numbered, is_unfinished = list(enumerate(islice(steps, limit + 1))), False
            kept = numbered[:limit]
            is_deeper = len(numbered) <= limit and goes_on(
                workspace.graph, subject, [step for _, step in kept], is_upward, depth
            )
        findings = []
        for number, step in kept:
            if finding := site_finding(workspace.reader, step.site, step.target):
                finding.result.depth = step.depth
                if arguments.to:
                    finding.result.route = number
                else:
                    finding.result.id, finding.result.parent = number, step.parent
                findings.append(finding)
        if reply.direction == "callers" or (arguments.to and not kept):
            context.notes += _other_uses(workspace, goal if arguments.to else subject)
        elif not kept:
            context.notes += unfollowed_notes([subject]) or [_NO_CALLS]
        if is_deeper:
            context.notes.append(f"Calls were followed to depth {depth}; more lie beyond it.")
        if len(kept) < len(numbered):
            context.notes.append(f"The list is cut: there is more than the limit of {limit} call sites allows.")
        if reply.direction != "callees":
            note_callers_outside(context, workspace)
        reply.results = context.results(findings, max_tokens=arguments.max_tokens)
        reply.truncated = is_unfinished or len(kept) < len(numbered)
        return reply

    return about_definition(context, TraceReply, answer)


def _other_uses(workspace: WorkspaceView, subject: Definition) -> list[str]:
    """Sentences on the ways to a definition that are not calls."""
    sites = workspace.graph.references(subject)
    is_fixture = workspace.graph.fixtures.of(subject)
    count = sum(site.is_confident and site.role not in ("call", "import") and not is_fixture for site in sites)
    notes = [f"It has {counted(count, 'use')} other than calls; see its references."] if count else []
    return notes + unlisted_notes(workspace.graph, workspace.reader, [subject], sites)
