"""Kinds of file and folder that their names give away."""

import re

SECRET_FOLDERS = frozenset({".aws", ".ssh", ".gnupg", ".kube", ".azure", ".gcloud", ".password-store"})
DEPENDENCY_FOLDERS = frozenset({"node_modules", "bower_components", "jspm_packages", "site-packages", "__pycache__"})
VIRTUAL_ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")

LOCK_FILE = "lock file"
MINIFIED = "minified"
JSON = "JSON outside the json_paths of .dowse.toml"

_SECRET_FILE = re.compile(
    r"""
      \.env.* | [._]netrc | \.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|boto|vault-token|my\.cnf)
    | \.(?:\w+_history|authinfo|terraformrc|yarnrc\.yml) | kubeconfig | id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]+)?
    | \.?credentials(?:\.(?:json|toml|csv|ini|db))? | \.?secrets?\.(?:json|toml|ya?ml|ini|properties)
    | (?:client_secret|service[_-]account).*\.json | application_default_credentials\.json
    | .*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn|tfvars|tfvars\.json|tfstate|tfstate\..*)
    """,
    re.VERBOSE | re.DOTALL,
)
_LOCK_FILES = frozenset(
    {"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum", "go.work.sum", "package.resolved"}
)
_LOCK_ENDINGS = (".lock", ".lockb", ".lockfile", ".lock.json", ".lock.hcl", ".lock.yaml", ".lock.yml")
_MINIFIED_ENDINGS = (".min.js", ".min.mjs", ".min.css", ".js.map", ".mjs.map", ".cjs.map", ".css.map", ".ts.map")
_JSON_ENDINGS = (".json", ".jsonl", ".ndjson", ".geojson")


def is_secret_file(name: str) -> bool:
    return _SECRET_FILE.fullmatch(name.lower()) is not None


def name_refusal(name: str, *, json_allowed: bool) -> str | None:
    name = name.lower()
    if name in _LOCK_FILES or name.endswith(_LOCK_ENDINGS):
        return LOCK_FILE
    if name.endswith(_MINIFIED_ENDINGS):
        return MINIFIED
    if name.endswith(_JSON_ENDINGS) and not json_allowed:
        return JSON
    return None


def is_unicode(name: str) -> bool:
    return name.isascii() or escaped(name) == name


def escaped(path: str) -> str:
    """The path with whatever is not valid Unicode spelled out, so that it can be stored and sent."""
    return path.encode(errors="backslashreplace").decode()
