"""Every command, in the order of `dowse --help`. All of these load on each run, so slow imports come late."""

# isort: off
from dowse.cli.commands import finding, following, libraries, indexing, upkeep, team, setup, doctor, servers, tokens

__all__ = ["doctor", "finding", "following", "indexing", "libraries", "servers", "setup", "team", "tokens", "upkeep"]
