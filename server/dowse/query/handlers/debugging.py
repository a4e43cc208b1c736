"""The frames of a stack trace or test log, mapped to the workspace. The input is kept nowhere."""

import re
from collections import Counter
from itertools import islice

from msgspec.structs import asdict

from dowse.api import operations
from dowse.api.arguments import DebugContext
from dowse.api.replies import FramesReply
from dowse.api.results import FrameHit
from dowse.core.errors import DowseError
from dowse.core.text import counted
from dowse.query.context import QueryContext, WorkspaceView
from dowse.query.graph.files import File
from dowse.query.graph.frames import Match, function_name, holds_line, match_frames
from dowse.query.graph.results import line_finding
from dowse.query.graph.stack_traces import Frame, read_traces
from dowse.query.handlers import answers
from dowse.query.handlers.subjects import UnknownError, from_first_workspace
from dowse.query.reader import Finding, Reader

_MOST_EXAMINED = 3_000
_MOST_RESULTS = 50
_MOST_CANDIDATES = 5
_LINES_ABOVE, _LINES_BELOW = 3, 1
_LONGEST_NAME = 200


@answers(operations.DEBUG_CONTEXT)
def debug_context(context: QueryContext, arguments: DebugContext) -> FramesReply:
    traces = read_traces(arguments.input)
    if not traces:
        raise DowseError("The input holds no stack frame. Give a stack trace or a test log, with its files and lines.")
    distinct = dict.fromkeys(frame for trace in traces for frame in trace)
    examined = list(islice(distinct, _MOST_EXAMINED))

    def answer(workspace: WorkspaceView) -> FramesReply:
        # All files take part, or a frame outside the allowed roots would be taken for a namesake inside them.
        matches = match_frames(workspace.graph.files, examined, workspace.services.check)
        allowed = workspace.target.allowed
        matches = {
            frame: match._replace(rivals=list(filter(allowed.holds, match.rivals)))
            for frame, match in matches.items()
            if allowed.holds(match.file.path) and frame.line
        }
        if not matches and workspace is not context.workspaces[-1]:
            raise UnknownError("No frame lies in the workspace.")
        inside = [frames for trace in traces if (frames := _merged(trace, matches))]
        numbered = [(number, *each) for number, frames in enumerate(inside, 1) for each in frames]
        findings = [
            finding
            for number, frame, count in numbered[:_MOST_RESULTS]
            if (finding := _finding(workspace.reader, frame, matches[frame], number, count))
        ]
        is_cut = len(numbered) > _MOST_RESULTS or len(distinct) > len(examined)
        if is_cut:
            context.notes.append("The list is cut: give a shorter part of the log to see the other frames.")
        if outside := len(examined) - len(matches):
            context.notes.append(
                f"Left out: {counted(outside, 'frame')} of libraries or other files outside the index."
            )
        if any(finding.result.mismatch for finding in findings):
            context.notes.append("Some frames no longer match their lines: the trace may be from another version.")
        return FramesReply(results=context.results(findings), truncated=is_cut)

    return from_first_workspace(context, answer)


def _merged(trace: list[Frame], matches: dict[Frame, Match]) -> list[tuple[Frame, int]]:
    """Each line once, with how often recursion passed it. A nameless mention yields to the frame itself."""
    lines: dict[tuple[File, int], tuple[Frame, int]] = {}
    for frame, count in Counter(trace).items():
        if match := matches.get(frame):
            key = match.file, frame.line
            if key not in lines or (frame.name and not lines[key][0].name):
                lines[key] = frame, count
    return list(lines.values())


def _finding(reader: Reader, frame: Frame, match: Match, trace: int, count: int) -> Finding[FrameHit] | None:
    if (finding := line_finding(reader, match.file, frame.line, _LINES_ABOVE, _LINES_BELOW)) is None:
        return None
    around = match.file.around(frame.line)
    result = FrameHit(
        **asdict(finding.result),
        symbol_line=around[0].name_line if around else None,
        frame_name=frame.name[:_LONGEST_NAME] or None,
        trace=trace,
        repeats=count if count > 1 else None,
        mismatch=_mismatch(frame, match.file, reader.text_to_compare(match.file.place) or ""),
        candidates=match.rivals[:_MOST_CANDIDATES] or None,
    )
    return finding.about(result)


def _mismatch(frame: Frame, file: File, text: str) -> str | None:
    name, lines = function_name(frame)[:_LONGEST_NAME], text.removesuffix("\n").split("\n")
    if name and holds_line(file, name, frame.line):
        return None
    if namesakes := [each for each in file.definitions if name and each.short == name]:
        nearest = min(namesakes, key=lambda each: abs(each.name_line - frame.line))
        return f"the trace names {name}, which is now at line {nearest.name_line}"
    if frame.line > len(lines):
        return f"the file now ends at line {len(lines)}"
    # A local function or a property may have no definition of its own, but its name stands above the line.
    start = around[-1].start_line if (around := file.around(frame.line)) else 1
    if name and not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", "\n".join(lines[start - 1 : frame.line])):
        return f"the trace names {name}, which is not at this line"
    return None
