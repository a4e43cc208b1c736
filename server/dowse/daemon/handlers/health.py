"""The checks of `dowse doctor` that only the daemon can make."""

import shutil

import numpy as np

from dowse.api.arguments import Arguments, Json
from dowse.core import places
from dowse.daemon.call import Call
from dowse.sources.reading import admit_text
from dowse.vectors.budget import Budget
from dowse.workers.pool import WorkError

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
    model_fault = embedder.problem_of(models) or (None if model else "The model is taking long to load.")
    local_name = engine.settings.current().embedding.local.model
    free = shutil.disk_usage(places.cache_folder()).free
    checks = [
        _check("model", model_fault, local_name, "Go online once and run `dowse index`."),
        *_endpoint_checks(call),
        *_team_checks(call),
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


def _endpoint_checks(call: Call) -> list[Json]:
    settings = call.engine.settings.current().embedding
    if (host := call.engine.embedder.models.endpoint()) is None:
        unused = "No workspace is listed, so the endpoint is never used."
        return [_check("endpoint", unused, "", "Set [embedding] workspaces.")] if settings.endpoint else []
    host.want(retry=True)
    call.engine.activity.wait(lambda: call.ticket.cancelled or host.model or host.problem, _MODEL_SECONDS)
    fault = host.probe("doctor", "doctor")[1] if host.model else host.problem or "It is taking long to answer."
    budget = Budget(settings.tokens_per_day)
    usage = f"{settings.model} answers; {budget.spent():,} of today's {budget.most:,} tokens are spent"
    leaving = f"Code and queries of {', '.join(settings.workspaces)} can leave this machine, for {settings.endpoint}"
    return [
        _check("privacy", None, leaving, ""),
        _check("endpoint", fault, usage, "Check the server, its key and [embedding] in config.toml."),
    ]


def _team_checks(call: Call) -> list[Json]:
    store, embedder = call.engine.settings.current().team.store, call.engine.embedder
    if not store or (model := embedder.models.model) is None:
        return []
    embedder.team.retry()
    embedder.team.find(model.fingerprint, model.width, np.ones(1, np.uint64))
    cure = "Check [team] in config.toml and your AWS credentials, then run `dowse daemon stop`."
    return [_check("team store", embedder.team.problem, f"{store} answers", cure)]


def _grammar_fault(call: Call) -> str | None:
    try:
        parsed = call.engine.parser.buffer("probe.py", admit_text("probe.py", "def probe():\n    pass\n"))
    except WorkError as error:
        return f"The worker that parses code fails: {error}."
    return None if parsed.names == ["probe"] else "The Python grammar does not load."
