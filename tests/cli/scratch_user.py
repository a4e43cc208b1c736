"""A user with an empty home folder, so that no test meets this machine's own agents."""

from huggingface_hub.constants import HF_HUB_CACHE

_MOVED_FOLDERS = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "VSCODE_", "XDG_", "APPDATA", "LOCALAPPDATA")


def as_scratch_user(installation, home):
    """Options for `Installation.run`."""
    home.mkdir(parents=True, exist_ok=True)
    kept = {name: value for name, value in installation.env.items() if not name.startswith(_MOVED_FOLDERS)}
    return {"env": {"HF_HUB_CACHE": HF_HUB_CACHE} | kept | {"HOME": str(home), "USERPROFILE": str(home)}, "cwd": home}
