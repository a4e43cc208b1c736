"""The command that prints a shell's completion script, which shtab derives from the commands' own parsers."""

from argparse import Action, ArgumentParser, Namespace

from dowse.cli.command import COMMANDS, SUCCESS, add_arguments, argument, command
from dowse.cli.requests import present


@command(
    "completion",
    "print the script that lets a shell complete dowse commands",
    argument(
        "shell",
        'for example, put eval "$(dowse completion bash)" in ~/.bashrc',
        choices=["bash", "zsh", "fish", "powershell"],
    ),
)
def completion(arguments: Namespace) -> int:
    import shtab

    parser = ArgumentParser(prog="dowse")
    parser.add_argument("--version", action="version", help="show the version")
    commands = parser.add_subparsers(dest="command")
    for name, each in COMMANDS.items():
        subparser = commands.add_parser(name, help=each.summary, description=each.summary)
        for action in add_arguments(subparser, each):
            _suggest_values(action)
    script = shtab.complete(parser, arguments.shell)
    present(arguments, {"script": script}, lambda _, it: print(it["script"]))
    return SUCCESS


def _suggest_values(action: Action) -> None:
    """Tells shtab what an argument without `choices` takes, going by its name in the help."""
    import shtab

    from dowse.cli.agents.catalog import known_agents

    match str(action.metavar).partition(":")[0]:
        case "PATH" | "DIR":
            vars(action)["complete"] = shtab.DIRECTORY
        case "FILE" | "SYMBOL" | "FROM" | "TO":
            vars(action)["complete"] = shtab.FILE
        case "AGENT":
            action.choices = [agent.name for agent in known_agents()]
        case "ARGUMENT":
            action.choices = ["add", "remove"]
