"""How often the passages of `query-docs` show the API that answers a how-to question. Needs pip and npm.

    python tests/benchmarks/library_docs.py FOLDER tests/benchmarks/library_questions/*.tsv

FOLDER keeps the packages and their vectors for the next run. The questions are model-labelled. Each row has an
ecosystem, a package, its version, a question, and the names that answer it. Tune on `tuning.tsv` alone.
"""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import msgspec

from dowse.api import limits, operations
from dowse.api.replies import DocsReply
from dowse.client.connection import Client
from dowse.client.protocol import Identity, Options
from dowse.mcp import library_pages
from dowse.mcp.page import lay_out

BUDGET = limits.DEFAULT_REPLY_TOKENS * limits.CHARACTERS_PER_TOKEN


def rows_of(path):
    return [line.split("\t") for line in Path(path).read_text().splitlines()]


def install(project, rows):
    pypi = {f"{name}=={version}" for ecosystem, name, version, *_ in rows if ecosystem == "pypi"}
    npm = {name: version for ecosystem, name, version, *_ in rows if ecosystem == "npm"}
    project.mkdir(parents=True, exist_ok=True)
    (project / "package.json").write_text(json.dumps({"name": "app", "dependencies": npm}))
    for command in (
        [sys.executable, "-m", "venv", ".venv"],
        [project / ".venv/bin/python", "-m", "pip", "install", "-q", "--only-binary=:all:", *pypi],
        ["npm", "install", "--silent", "--ignore-scripts", "--no-audit", "--no-fund"],
    ):
        subprocess.run(command, cwd=project, check=True)


def names_any(text, names):
    """The likes of `all` and `count` are also plain words, so they count only where they are written as code."""
    plain = r"(?:[`.@]|:param |def |function ){0}\b|\b{0}(?:\??:|\s?=|[(<]| \()|[#\d] {0}$"
    patterns = (plain if name.isalpha() and name.islower() else r"\b{0}\b" for name in names)
    return any(re.search(each.format(name), text, re.MULTILINE) for each, name in zip(patterns, names, strict=True))


def score(client, project, path):
    in_passages, anywhere, times = 0, 0, []
    for _, name, _, question, answers in (rows := rows_of(path)):
        start = time.perf_counter()
        arguments = {"path": str(project), "libraryId": name, "query": question}
        reply = client.call(operations.QUERY_DOCS, arguments, Options(wait="semantic"))
        times.append(time.perf_counter() - start)
        text = lay_out(library_pages.docs(msgspec.convert(msgspec.to_builtins(reply), DocsReply)), reply.notes, BUDGET)
        anywhere += names_any(text, answers.split())
        in_passages += (is_answered := names_any(text.partition("## Related public names")[0], answers.split()))
        if not is_answered and Path(path).stem != "held_out":
            print(f"missed {name}: {question} -> {answers}")
    print(
        f"{Path(path).stem}: {in_passages} of {len(rows)} in passages, {anywhere} with the closing list; "
        f"median {median(times) * 1000:.0f} ms"
    )


def main():
    folder, paths = Path(sys.argv[1]).resolve(), sys.argv[2:]
    install(folder / "app", [row for path in paths for row in rows_of(path)])
    os.environ["DOWSE_HOME"] = str(folder / "home")
    try:
        with closing(Client(Identity("benchmark"))) as client:
            for path in paths:
                score(client, folder / "app", path)
    finally:
        subprocess.run([Path(sys.executable).with_name("dowse"), "daemon", "stop"], capture_output=True)


if __name__ == "__main__":
    main()
