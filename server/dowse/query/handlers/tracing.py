"""Callers, callees and the call paths between two definitions."""

from itertools import islice

from dowse.api import limits, operations
from dowse.api.arguments import TraceCalls
from dowse.api.replies import TraceReply
from dowse.query.context import QueryContext, WorkspaceView
from dowse.query.graph.results import location_of, site_finding
from dowse.query.graph.tracing import routes, walk
from dowse.query.handlers import answers
from dowse.query.handlers.subjects import about_definition, find_definition, note_callers_outside


@answers(operations.TRACE_CALLS)
def trace_calls(context: QueryContext, arguments: TraceCalls) -> TraceReply:
    limit = context.clamp("limit", arguments.limit, limits.CALL_SITES)
    depth = context.clamp("depth", arguments.depth or (limits.CALL_DEPTH if arguments.to else 1), limits.CALL_DEPTH)

    def answer(workspace: WorkspaceView) -> TraceReply:
        subject = find_definition(context, workspace, arguments.symbol)
        reply = TraceReply(subject=location_of(subject), direction="path" if arguments.to else arguments.direction)
        if arguments.to:
            reply.goal = location_of(goal := find_definition(context, workspace, arguments.to))
            found, is_unfinished = routes(workspace.graph, subject, goal, depth)
            if is_unfinished:
                context.notes.append(
                    "The search for routes stopped early, since the calls spread far: some may be missed."
                )
            numbered = [(number, step) for number, route in enumerate(found, 1) for step in route]
            # A route is given whole or not at all.
            last = numbered[limit][0] if len(numbered) > limit else len(found) + 1
            kept = [(number, step) for number, step in numbered if number < max(last, 2)]
        else:
            steps = walk(workspace.graph, subject, arguments.direction == "callers", depth)
            numbered, is_unfinished = list(enumerate(islice(steps, limit + 1))), False
            kept = numbered[:limit]
        findings = []
        for number, step in kept:
            if finding := site_finding(workspace.reader, step.site, step.target):
                finding.result.depth = step.depth
                if arguments.to:
                    finding.result.route = number
                else:
                    finding.result.id, finding.result.parent = number, step.parent
                findings.append(finding)
        if len(kept) < len(numbered):
            context.notes.append(f"The list is cut: there is more than the limit of {limit} call sites allows.")
        if reply.direction != "callees":
            note_callers_outside(context, workspace)
        reply.results, reply.truncated = context.results(findings), is_unfinished or len(kept) < len(numbered)
        return reply

    return about_definition(context, TraceReply, answer)
