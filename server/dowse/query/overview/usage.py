"""Which files use which definitions and other files, by resolving the names in a folder's source."""

import time
import zlib
from collections import defaultdict
from collections.abc import Iterator

from dowse.extract.facts import Call, Use, Way
from dowse.query.graph.files import Definition, File
from dowse.query.overview.survey import Survey

# Below this, a use was matched by its name alone.
_LEAST_CONFIDENCE = 0.8
# So many files are always read. More are until this thread has worked so long, which other load does not shorten.
_LEAST_FILES = 100
_SECONDS = 1.0
# Of the files whose facts are not stored yet, and must wait for a worker.
_MOST_PARSED = 300
_BATCH_FILES = 20


class Usage:
    """The sure uses from one source file to another. Of a large folder, those in an even sample of its files."""

    def __init__(self, survey: Survey) -> None:
        self._survey, self._sources = survey, set(survey.sources)
        self.users: dict[Definition, set[File]] = defaultdict(set)
        self.used: dict[File, set[File]] = defaultdict(set)
        self._packages = {file.folder: file for file in survey.sources if file.dialect.shares_folder}
        code = [file for file in survey.sources if file.place.is_code]
        self._names = {name.rpartition(".")[2] for file in code for name in _defined_names(file)}
        code.sort(key=lambda file: zlib.crc32(file.path.encode(errors="replace")))
        self.total, self.read = len(code), 0
        deadline, parsed = time.thread_time() + _SECONDS, 0
        while batch := code[self.read : self.read + _BATCH_FILES]:
            if self.read >= _LEAST_FILES and (time.thread_time() > deadline or parsed >= _MOST_PARSED):
                break
            parsed += sum(not survey.reader.snapshot.occurrences_of(file.place) for file in batch)
            survey.graph.files.load_facts(batch)
            for file in batch:
                self._read(file)
            self.read += len(batch)

    @property
    def is_sample(self) -> bool:
        return self.read < self.total

    def most_used(self) -> list[Definition]:
        return sorted(self.users, key=lambda each: (-len(self.users[each]), each.file.path, each.name_line))

    def _read(self, file: File) -> None:
        self.used[file].update(each for each in self._imported(file) if each in self._sources and each is not file)
        for name, occurrence in self._occurrences(file):
            self._survey.check()
            site = self._survey.graph.resolve(file, name, occurrence)
            if site.is_confident and site.confidence >= _LEAST_CONFIDENCE and site.targets:
                # The call of a type reaches its constructors, and then the type.
                target = site.targets[-1]
                if target.file is not file and target.file in self._sources:
                    self.used[file].add(target.file)
                    if target.kind not in ("field", "enum_member", "module"):
                        self.users[target].add(file)

    def _occurrences(self, file: File) -> Iterator[tuple[str, Call | Use]]:
        """One of each name that the folder defines. An import alone, as in a re-export, is no use."""
        facts = file.facts
        for name in sorted(self._names.intersection([*facts.calls, *facts.uses])):
            uses = (each for each in facts.uses.get(name, ()) if each.way != Way.IMPORT and not each.is_key)
            written: list[Call | Use] = [*facts.calls.get(name, ()), *uses]
            if written:
                yield name, min(written, key=lambda each: len(each.receiver))

    def _imported(self, file: File) -> Iterator[File]:
        if not (locator := self._survey.graph.resolver.locators.get(file.dialect.locator)):
            return
        for name in {each.module for imports in file.facts.imports.values() for each in imports if each.module}:
            module, members = locator.find(file, name) or (None, [])
            if module and not members and (target := module.file or self._packages.get(module.folder)):
                yield target


def _defined_names(file: File) -> list[str]:
    rows = file.place.segment.definition_range(file.place.file)
    return file.place.segment.names[rows.start : rows.stop]
