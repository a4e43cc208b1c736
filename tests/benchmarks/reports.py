"""Labelled bug reports, each with the index of its repository as it was when the report was made.

The labels are JSON lines with `set`, `github`, `revision`, `text` and `targets`, a list of `[PATH, FIRST, LAST]` for
the functions that the fix changed. `CLONES/OWNER+NAME/repo` is a bare clone of each repository.
"""

import functools
import json
import subprocess
import tempfile
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from dowse.extract.builder import index_files
from dowse.index import container
from dowse.index.merging import merged
from dowse.index.segment import SEGMENT_VERSION, Segment
from dowse.index.snapshot import Snapshot, View
from dowse.sources.gate import Gate


@dataclass(frozen=True)
class Report:
    set: str
    github: str
    revision: str
    text: str
    targets: list


class Clone:
    """A bare clone, read through one `git cat-file`."""

    def __init__(self, folder):
        self._git = ["git", "--git-dir", str(folder)]
        self._cat = subprocess.Popen([*self._git, "cat-file", "--batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def read(self, name):
        self._cat.stdin.write(name.encode() + b"\n")
        self._cat.stdin.flush()
        size = self._cat.stdout.readline().split()[-1]
        return b"" if size == b"missing" else self._cat.stdout.read(int(size) + 1)[:-1]

    def regular_files(self, revision):
        """The name of each one's blob, by its path."""
        listing = subprocess.check_output([*self._git, "ls-tree", "-rz", revision], text=True).split("\0")
        return {line[53:]: line[12:52] for line in listing if line.startswith("100")}


@functools.cache
def clone_of(clones, github):
    return Clone(clones / github.replace("/", "+") / "repo")


@dataclass(frozen=True)
class PastSnapshot(Snapshot):
    """Its text comes from a revision, not from the disk."""

    clone: Clone | None = None
    revision: str = ""

    def unmasked_text(self, place):
        data = self.clone.read(f"{self.revision}:{place.path}")
        return data.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def read_reports(labels):
    return [Report(**json.loads(line)) for line in labels.read_text(encoding="utf-8").splitlines()]


def snapshot_of(report, clones, cache):
    view = View.whole(Segment(container.load(cache / report.revision, SEGMENT_VERSION)))
    return PastSnapshot(Path("/nowhere"), (view,), {}, clone_of(clones, report.github), report.revision)


def fill_cache(reports, clones, cache):
    """Saves a segment for each revision. Neighbouring revisions share most files, which are parsed only once."""
    cache.mkdir(parents=True, exist_ok=True)
    lacking = [report for report in reports if not (cache / report.revision).exists()]
    for github, group in groupby(lacking, lambda report: report.github):
        clone, written, indexed, views = clone_of(clones, github), {}, {}, []
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch).resolve()
            for report in group:
                blobs = clone.regular_files(report.revision)
                for path in written.keys() - blobs.keys():
                    (root / path).unlink()
                for path, blob in blobs.items() - written.items():
                    (root / path).parent.mkdir(parents=True, exist_ok=True)
                    (root / path).write_bytes(clone.read(blob))
                admitted = {path: blobs[path] for path in Gate(root).scan("", lambda _: None).files}
                gone = [path for path, _ in indexed.items() - admitted.items()]
                new = sorted(path for path, _ in admitted.items() - indexed.items())
                kept = [view.without(view.numbers_of(gone)) for view in views]
                views = [merged([*kept, View.whole(Segment.from_bytes(index_files(root, new)))])]
                (cache / report.revision).write_bytes(views[0].segment.to_bytes())
                written, indexed = blobs, admitted
        print("indexed", github, flush=True)
