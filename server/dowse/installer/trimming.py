"""Removing the large parts of packages that Dowse never loads. No other program uses this environment."""

import importlib
import subprocess
import sys
from pathlib import Path

_UNUSED = (
    # Arrow's network layers. LanceDB reaches a team's store with code of its own.
    *(f"pyarrow/*arrow_{layer}*" for layer in ("flight", "python_flight", "s3", "gcs", "azure")),
    *(f"pyarrow/_{layer}.*" for layer in ("flight", "s3fs", "gcsfs", "azurefs")),
    *("pyarrow/include", "pyarrow/src", "pyarrow/tests", "numpy/*/tests"),
    # The runtime for C programs. The Python module has its own copy inside it.
    "onnxruntime/capi/libonnxruntime.*",
    "onnxruntime/transformers",
)
# `dowse setup` reads agents' settings with these.
_SETTINGS_GRAMMARS = ("javascript", "json", "toml")
# Importing these also writes bytecode for just the modules in use, so that the first start is not slow.
_LOAD = "import dowse.cli.main, fastembed, lancedb, mcp.server, pygls.lsp.server, tree_sitter_language_pack"


def unused(site: Path) -> list[Path]:
    # The packages that this needs were installed after the process began.
    importlib.invalidate_caches()
    from dowse.languages.table import LANGUAGES

    used = {"__init__", *_SETTINGS_GRAMMARS, *(language.grammar or language.name for language in LANGUAGES)}
    grammars = site.glob("tree_sitter_language_pack/bindings/*.*")
    spare = [grammar for grammar in grammars if grammar.name.partition(".")[0] not in used]
    return [*spare, *(path for pattern in _UNUSED for path in site.glob(pattern))]


def trim(site: Path, scratch: Path) -> None:
    """Moves the unused files to `scratch`. Each system links its libraries in its own way, so a trial load decides."""
    moved = {path: path.rename(scratch / f"unused-{number}") for number, path in enumerate(unused(site))}
    if subprocess.run([sys.executable, "-I", "-c", _LOAD], check=False).returncode:
        print("The packages did not load, so they are kept whole.", flush=True)
        for path, aside in moved.items():
            aside.rename(path)
