"""The command that connects coding agents."""

from argparse import Namespace

from dowse.cli.command import argument, command, flag, repeatable


@command(
    "setup",
    "register Dowse with your coding agents",
    argument(
        "agents",
        "claude-code, claude-desktop, codex, cursor, gemini, opencode, vscode or windsurf (default: those installed)",
        nargs="*",
        metavar="AGENT",
    ),
    flag("--project", "change the current project's settings instead of the user's"),
    repeatable(
        "--root", "a folder to search, for the named agents or those that open no project; may be repeated", "DIR"
    ),
    flag("--rule", "also add a few lines that tell the agent when Dowse beats grep"),
    flag("--remove", "take the entry and the rule out again"),
    flag("--dry-run", "show the change and write nothing"),
    flag("--yes", "make the change without asking"),
)
def setup(arguments: Namespace) -> int:
    from dowse.cli.agents.wizard import SetupWizard

    return SetupWizard(arguments).run()
