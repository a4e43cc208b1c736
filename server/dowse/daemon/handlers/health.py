"""The checks of `dowse doctor` that only the daemon can make."""

import shutil

import numpy as np

from dowse.core import places
from dowse.core.operations import Arguments, Json
from dowse.daemon.call import Call
from dowse.engine.workers import WorkError
from dowse.workspace.reading import admit_text

_MODEL_SECONDS = 120
_LEAST_FREE_BYTES = 200_000_000


def _check(name: str, fault: str | None, detail: str, cure: str) -> Json:
    return {"check": name, "ok": not fault, "detail": fault or detail, "cure": cure if fault else None}


def diagnose(call: Call, _: Arguments) -> Json:
    engine, embedder = call.engine, call.engine.embedder
    models, vault = embedder.models, embedder.vault
    models.want(retry=True)
    engine.activity.wait(lambda: call.ticket.cancelled or models.model or models.problem, _MODEL_SECONDS)
    if model := models.model:
        vault.find(model.fingerprint, np.ones(1, np.uint64))
    model_fault = embedder.problem or (None if model else "The model is taking long to load.")
    free = shutil.disk_usage(places.cache_folder()).free
    checks = [
        _check(
            "model", model_fault, engine.settings.current().embedding.model, "Go online once and run `dowse index`."
        ),
        _check(
            "vector store", vault.problem, "LanceDB answers", f"Make room in {vault.folder}, or delete that folder."
        ),
        _check("grammars", _grammar_fault(call), "tree-sitter parses", "Install Dowse again."),
        _check(
            "disk space",
            f"Only {free // 1_000_000} MB are free." if free < _LEAST_FREE_BYTES else None,
            f"{free / 1e9:.1f} GB free",
            "Free some space; `dowse prune` may help.",
        ),
    ]
    for root in engine.roots():
        workspace = engine.loaded(root)
        faults = {"Run `dowse prune`.": [] if root.is_dir() else ["The folder no longer exists."]}
        if workspace and root.is_dir():
            faults["Mend the cause, then run `dowse index` there."] = [
                workspace.error or "",
                workspace.save_problem or "",
            ]
            faults["Mend the file that is named."] = workspace.survey.gate.notes
            faults["Ignore large folders, or raise fs.inotify.max_user_watches."] = [workspace.watcher.note or ""]
        checks += [
            _check("workspace", f"{root}: {fault}", "", cure) for cure in faults for fault in faults[cure] if fault
        ]
    return call.reply(checks)


def _grammar_fault(call: Call) -> str | None:
    try:
        parsed = call.engine.parser.buffer("probe.py", admit_text("probe.py", "def probe():\n    pass\n"))
    except WorkError as error:
        return f"The worker that parses code fails: {error}."
    return None if parsed.names == ["probe"] else "The Python grammar does not load."
