"""Callers, callees and the call paths between two definitions."""

from itertools import islice

from dowse.api import limits
from dowse.api.arguments import Json, TraceCalls
from dowse.daemon.call import Call
from dowse.daemon.inquiry import Inquiry, inquire
from dowse.query.graph.results import brief, site_finding
from dowse.query.graph.tracing import Step, routes, walk


def trace_calls(call: Call, arguments: TraceCalls) -> Json:
    limit = call.clamp("limit", arguments.limit, limits.CALL_SITES)
    depth = call.clamp("depth", arguments.depth or (limits.CALL_DEPTH if arguments.to else 1), limits.CALL_DEPTH)

    def answer(inquiry: Inquiry) -> Json:
        graph, allowed = inquiry.graph, inquiry.target.allowed
        subject = inquiry.definition(arguments.symbol)
        reply: Json = {"subject": brief(subject), "direction": "path" if arguments.to else arguments.direction}
        steps: list[tuple[Step, Json]]
        if arguments.to:
            reply["goal"] = brief(goal := inquiry.definition(arguments.to))
            found, is_cut = routes(graph, subject, goal, depth, allowed)
            numbered = [(number, step) for number, route in enumerate(found, 1) for step in route]
            # A route is given whole or not at all.
            last = numbered[limit][0] if len(numbered) > limit else len(found) + 1
            steps = [(step, {"route": number}) for number, step in numbered if number < max(last, 2)]
            is_cut |= len(steps) < len(numbered)
        else:
            walked = list(islice(walk(graph, subject, arguments.direction == "callers", depth, allowed), limit + 1))
            steps = [(step, {"id": number, "parent": step.parent}) for number, step in enumerate(walked[:limit])]
            is_cut = len(walked) > limit
        findings = []
        for step, position in steps:
            if finding := site_finding(inquiry.reader, step.site, step.target, allowed):
                finding.result |= {"depth": step.depth, **position}
                findings.append(finding)
        if is_cut:
            call.notes.append(f"The list is cut: there is more than the limit of {limit} call sites allows.")
        return reply | {"results": call.results(findings, [], limits.DEFAULT_REPLY_TOKENS), "truncated": is_cut}

    return inquire(call, arguments.path, answer)
