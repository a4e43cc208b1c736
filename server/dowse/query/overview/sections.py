"""The sections of a folder's overview, as rows of text."""

import posixpath
import textwrap
from collections import Counter, defaultdict
from typing import Any

from dowse.api.overview import OverviewEntry, Section
from dowse.core.paths import join
from dowse.core.text import counted
from dowse.query.graph.files import File
from dowse.query.overview import descriptions
from dowse.query.overview.budget import Rows
from dowse.query.overview.entry_points import entry_points
from dowse.query.overview.outline import definition_entry
from dowse.query.overview.parts import Part, Parts
from dowse.query.overview.routes import served_routes
from dowse.query.overview.survey import Purpose, Survey, name_of
from dowse.query.overview.usage import Usage

_MOST_DEFINITIONS = 60
_MOST_OTHER_FOLDERS = 8
# More folders of tests than this within one folder are given as one row.
_FEW_TEST_FOLDERS = 2
# Rows say less below the first of these budgets, in characters, and more from the second on.
_SMALL_ROOM, _LARGE_ROOM = 4_000, 16_000


def shortened(text: str, width: int) -> str:
    return textwrap.shorten(text[: 2 * width], width, placeholder="…")


def _size(files: int, lines: int) -> str:
    length = counted(lines, "line") if lines < 1_000 else f"{lines / 1_000:.{int(lines < 9_950)}f}k lines"
    return length if files == 1 else f"{files:,} files, {length}"


class Sections:
    """All that there is to say of a folder, in rows as long as suit the room."""

    def __init__(self, survey: Survey, room: int) -> None:
        self._survey, self._usage = survey, Usage(survey)
        self._detail = (room >= _SMALL_ROOM) + (room >= _LARGE_ROOM)
        self._parts = Parts(survey, self._usage)
        self._names = Counter((part.parent, name_of(part.path)) for part in self._parts.in_order)
        routes, self.notes = served_routes(survey)
        if self._usage.is_sample:
            self.notes.append(f"Uses are from a sample: {self._usage.read:,} of {self._usage.total:,} source files.")
        positions = {part: position for position, part in enumerate(self._parts.in_order)}
        self._used = self._usage.most_used()[:_MOST_DEFINITIONS]
        self.rows: dict[Section, Rows] = {
            "about": Rows.of(self._about()),
            "parts": Rows([positions[part] for part in self._parts.by_importance()], self._part),
            "entry_points": Rows.of(entry_points(survey)),
            "routes": routes,
            "tests": Rows.of(self._tests()),
            "definitions": Rows(range(len(self._used)), self._definition),
        }

    def _folder(self, section: Section, path: str, files: list[File], text: str, **more: Any) -> OverviewEntry:
        largest = max(files, key=self._survey.lines.__getitem__)
        fields = {"kind": "folder", "file": largest.path, "files": len(files), "lines": self._survey.count_lines(files)}
        return OverviewEntry(
            section=section, path=path or ".", start_line=1, end_line=1, symbol=None, text=text, **fields | more
        )

    def _about(self) -> list[OverviewEntry]:
        survey, entries = self._survey, []
        own = [file for file in survey.sources if file.folder == survey.folder]
        if said := descriptions.of_folder(survey, survey.folder, own):
            text = shortened(said.text, (140, 240, 400)[self._detail])
            entries.append(self._folder("about", survey.folder, survey.sources, text, file=said.file.path))
        if (others := self._other_folders()) and self._detail:
            labels = (f"{path}/ ({survey.purposes[files[0]].value}, {len(files):,})" for path, files in others)
            text = f"Files besides source and tests: {', '.join(labels)}"
            entries.append(self._folder("about", others[0][0], others[0][1], text))
        return entries

    def _other_folders(self) -> list[tuple[str, list[File]]]:
        """The largest groups of files that no part counts, each under the folder that holds it all."""
        survey, groups = self._survey, defaultdict(list)
        main = {Purpose.TESTS, *(survey.purposes[file] for file in survey.sources[:1])}
        for file, purpose in survey.purposes.items():
            top = survey.within(file.folder).partition("/")[0]
            if purpose not in main and top[:1] not in ("", "."):
                groups[top, purpose].append(file)
        found: dict[str, list[File]] = {}
        for files in sorted(groups.values(), key=len, reverse=True):
            found.setdefault(posixpath.commonpath([file.folder for file in files]), files)
        return list(found.items())[:_MOST_OTHER_FOLDERS]

    def _label(self, part: Part) -> str:
        path = part.path.removeprefix(f"{part.parent.path}/") if part.parent else part.path
        return join(path, "*") if part.is_loose else path + "/" * part.is_folder

    def _short_label(self, part: Part) -> str:
        is_plain = not part.is_loose and self._names[part.parent, name_of(part.path)] == 1
        return name_of(part.path) if is_plain else self._label(part)

    def _part(self, position: int) -> OverviewEntry:
        survey, part = self._survey, self._parts.in_order[position]
        more: dict[str, Any] = {"depth": part.depth}
        if not part.is_folder:
            said = descriptions.of_file(survey, survey.files[part.path])
            more |= {"kind": "file", "file": None}
        else:
            own = [file for file in part.files if file.folder == part.path]
            found = None if part.path == survey.folder else descriptions.of_folder(survey, part.path, own)
            said = found.text if found else ""
            more |= {"file": found.file.path} if found else {}
        text = f"{self._label(part)} ({_size(len(part.files), part.lines)})"
        if said:
            more["description"] = shortened(said, (60, 100, 200)[self._detail])
            text += f" {more['description']}"
        if used := sorted(part.uses, key=lambda other: (-part.uses[other], other.path)):
            shown = used[: (2, 4, 8)[self._detail]]
            text += f" → {', '.join(map(self._short_label, shown))}"
            text += f" +{len(used) - len(shown)}" if len(used) > len(shown) else ""
            more["depends_on"] = [other.path or "." for other in used]
        return self._folder("parts", part.path, part.files, text, **more)

    def _tests(self) -> list[OverviewEntry]:
        survey = self._survey
        by_top: dict[str, dict[str, list[File]]] = defaultdict(lambda: defaultdict(list))
        for file in survey.files_for(Purpose.TESTS):
            folder = survey.test_folders.get(file, "")
            if folder or file.place.is_code:
                by_top[survey.within(file.folder).partition("/")[0]][folder].append(file)
        entries = []
        for groups in by_top.values():
            if beside := groups.pop("", None):
                folder = posixpath.commonpath([file.folder for file in beside])
                example = name_of(max(beside, key=survey.lines.__getitem__).path)
                entries.append(self._test_row(folder, beside, f" beside the code, such as {example}"))
            if len(groups) > _FEW_TEST_FOLDERS:
                name = Counter(map(name_of, groups)).most_common(1)[0][0]
                files, remark = sum(groups.values(), []), f" in {len(groups)} folders, such as {name}/"
                entries.append(self._test_row(posixpath.commonpath(list(groups)), files, remark))
            else:
                entries += [self._test_row(folder, files) for folder, files in groups.items()]
        return sorted(entries, key=lambda entry: -(entry.files or 0))

    def _test_row(self, folder: str, files: list[File], remark: str = "") -> OverviewEntry:
        size = _size(len(files), self._survey.count_lines(files))
        return self._folder("tests", folder, files, f"{folder or '.'}/ ({size}){remark}")

    def _definition(self, position: int) -> OverviewEntry | None:
        definition = self._used[position]
        if entry := definition_entry(self._survey.reader, definition):
            entry.section, entry.used_by = "definitions", len(self._usage.users[definition])
            users = f"{entry.used_by}+ files" if self._usage.is_sample else counted(entry.used_by, "file")
            entry.text = f"{entry.symbol} ({entry.kind}, {users})"
        return entry
