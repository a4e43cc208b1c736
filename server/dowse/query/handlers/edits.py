"""From a diff or the unsaved buffers to edits of the workspace's files, within the client's roots."""

import contextlib
import os
from dataclasses import dataclass, field

from dowse.core.cells import is_notebook
from dowse.core.errors import DowseError
from dowse.core.text import counted
from dowse.query.context import QueryContext, WorkspaceView
from dowse.query.graph import diffs
from dowse.query.graph.changes import Change, Comparison, Edit, in_range
from dowse.query.handlers.subjects import UnknownError
from dowse.sources.reading import Refusal, admit_text, read_source

_MOST_FILES = 200


@dataclass
class Edits:
    """The edits that an impact is asked about, gathered from their sources."""

    context: QueryContext
    workspace: WorkspaceView
    edits: list[Edit] = field(default_factory=list)
    # Of patches that fit neither side, and are known only by their line numbers.
    guessed: list[Change] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    is_cut: bool = False

    def add_buffers(self) -> None:
        snapshot = self.workspace.reader.snapshot
        for segment, text in sorted(snapshot.buffers.items(), key=lambda entry: entry[0].paths[0]):
            path = segment.paths[0]
            if self.workspace.target.scope.holds(path) and segment.admitted[0] and not is_notebook(path):
                saved = read_source(snapshot.root, path)
                if not isinstance(saved, Refusal) and (old_text := saved.text if saved else "") != text:
                    self.edits.append(Edit(path, path, old_text, text, True))

    def add_patches(self, patches: list[diffs.Patch]) -> None:
        outside, skipped, misfits = 0, 0, 0
        for patch in patches:
            if len(self.edits) + misfits >= _MOST_FILES:
                self.is_cut = True
                break
            new_path = self._path(patch.names)
            old_path = self._path(patch.old_names) if patch.old_names else new_path
            if new_path is None or old_path is None:
                outside += 1
                continue
            path = new_path if self._exists(new_path) else old_path
            if (text := self._text(path)) is None or not all(map(self._admits, (old_path, new_path))):
                skipped += 1
            elif edit := self._edit(patch, old_path, new_path, path, text):
                self.edits.append(edit)
            elif file := self.workspace.graph.files.at(path):
                misfits += 1
                self.guessed += [change for hunk in patch.hunks for change in in_range(file, text, *hunk.changed)]
            else:
                skipped += 1
        bounds = "the allowed roots" if self.context.access.is_confined else "the workspace"
        if outside == len(patches):
            raise UnknownError(f"The diff's files are outside {bounds}.")
        if outside + skipped == len(patches):
            raise UnknownError("None of the diff's files is indexed here; `dowse files --why` gives the reason.")
        if outside:
            self.notes.append(f"Left out of the diff, as outside {bounds}: {counted(outside, 'file')}.")
        if skipped:
            self.notes.append(f"Left out of the diff, as not indexed: {counted(skipped, 'file')}.")
        if misfits:
            self.notes.append(
                f"The diff does not match the text of {counted(misfits, 'file')}: "
                "only its line numbers are used there, and deleted functions are missed."
            )

    def _edit(self, patch: diffs.Patch, old_path: str, new_path: str, path: str, text: str) -> Edit | None:
        # A series of commits may patch one file several times.
        is_repeated = any({old_path, new_path} & {edit.old_path, edit.new_path} for edit in self.edits)
        if is_repeated or (fit := diffs.fit(patch.hunks, text)) is None:
            return None
        other = fit.other_text if patch.hunks else text
        if other and isinstance(admit_text(path, other), Refusal):
            return None
        is_applied = fit.is_applied if old_path == new_path else path == new_path
        if patch.hunks and is_applied != fit.is_applied:
            return None
        return Edit(old_path, new_path, *((other, text) if is_applied else (text, other)), is_applied)

    def _path(self, names: list[str]) -> str | None:
        """The first spelling that is a file of the workspace or of the folder asked about, or else could be one."""
        target, found = self.workspace.target, []
        for folder in dict.fromkeys(("", *target.scope.within)):
            for name in names:
                with contextlib.suppress(DowseError):
                    _, path = self.context.access.file_in([target], os.path.join(target.root, folder, name))
                    found.append((path, not folder and name == names[0]))
        present = (path for path, _ in found if self._exists(path))
        return next(present, None) or next((path for path, is_likeliest in found if is_likeliest), None)

    def _exists(self, path: str) -> bool:
        return self.workspace.graph.files.at(path) is not None

    def _admits(self, path: str) -> bool:
        return not is_notebook(path) and self.workspace.gate.check(path) is None

    def _text(self, path: str) -> str | None:
        """A file's present text: empty for one that is not there, and None for one that is not indexed."""
        if (file := self.workspace.graph.files.at(path)) is None:
            return None if os.path.lexists(self.workspace.target.root / path) else ""
        return (
            self.workspace.reader.text_to_compare(file.place) if file.place.segment.admitted[file.place.file] else None
        )

    def compare(self) -> Comparison:
        applied = [edit for edit in self.edits if edit.is_applied]
        pending = [edit for edit in self.edits if not edit.is_applied]
        graph_with = self.workspace.graph_with
        before = graph_with([edit.new_path for edit in applied], {edit.old_path: edit.old_text for edit in applied})
        after = graph_with([edit.old_path for edit in pending], {edit.new_path: edit.new_text for edit in pending})
        return Comparison(self.edits, self.workspace.graph, before, after)
