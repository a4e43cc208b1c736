"""A folder's overview, or a file's outline."""

from dowse.api import limits, operations
from dowse.api.arguments import GetOverview
from dowse.api.overview import OverviewEntry, OverviewReply, Section, left_out_note
from dowse.core.advice import Advice
from dowse.core.errors import DowseError
from dowse.core.text import counted
from dowse.query.context import QueryContext, WorkspaceView
from dowse.query.handlers import answers
from dowse.query.overview import descriptions
from dowse.query.overview.budget import Rows, fit
from dowse.query.overview.outline import outline
from dowse.query.overview.sections import Sections, shortened
from dowse.query.overview.survey import Survey

# The characters of a page's fence and warning, and of the label before each note.
_FRAME, _NOTE_LABEL = 90, 8
_LONGEST_DESCRIPTION = 200


@answers(operations.GET_OVERVIEW)
def get_overview(context: QueryContext, arguments: GetOverview) -> OverviewReply:
    room = context.clamp("maxTokens", arguments.max_tokens, limits.REPLY_TOKENS) * limits.CHARACTERS_PER_TOKEN
    workspace, *others = context.workspaces
    context.workspaces, (path, *more) = [workspace], workspace.target.scope.within
    if others:
        context.notes.append(f"{Advice.OTHER_ROOT}.")
    # Several roots in one workspace are mapped together.
    survey = Survey(workspace, path := "" if more else path)
    if workspace.reader.snapshot.find(path) or (workspace.target.root / path).is_file():
        summary, sections = _of_file(workspace, survey, path)
    else:
        found = Sections(survey, room)
        summary, sections = survey.summary(), found.rows
        context.notes += found.notes
    room -= _FRAME + len(summary) + len(str(workspace.target.root))
    room -= sum(len(note) + _NOTE_LABEL for note in context.notes)
    results, left_out = fit(sections, room)
    if left_out:
        longest = left_out_note({name: len(rows.ranked) for name, rows in sections.items() if rows.ranked})
        results, left_out = fit(sections, room - len(longest) - _NOTE_LABEL)
        context.notes.append(left_out_note(left_out))
    return OverviewReply(results=results, path=path, summary=summary, left_out=left_out, truncated=bool(left_out))


def _of_file(workspace: WorkspaceView, survey: Survey, path: str) -> tuple[str, dict[Section, Rows]]:
    place = workspace.reader.snapshot.find(path)
    if place is None and (workspace.index.keyword == "building" or workspace.index.pending_files):
        raise DowseError(f"The file {path} is not indexed yet: the index is still being built.")
    if place is None or place.segment.reasons[place.file]:
        raise DowseError(f"The file {path} is not indexed: {Advice.ASK_WHY}.")
    if (file := survey.files.get(path)) is None:
        return "The file is empty.", {}
    lines, about = survey.lines[file], []
    if said := shortened(descriptions.of_file(survey, file), _LONGEST_DESCRIPTION):
        about.append(
            OverviewEntry(section="about", path=path, start_line=1, end_line=lines, symbol=None, kind="file", text=said)
        )
    rows = outline(workspace.reader, file)
    summary = f"{counted(lines, 'line')} of {place.language}, with {counted(len(rows.ranked), 'definition')}."
    return summary, {"about": Rows.of(about), "outline": rows}
