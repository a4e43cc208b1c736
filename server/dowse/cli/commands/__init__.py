"""Every command, in the order of `dowse --help`. All of these load on each run, so slow imports come late."""

# ruff: noqa: F401  (importing a module registers its commands)
# isort: off
from dowse.cli.commands import searching, grep, overview, graph, libraries, indexing, upkeep, team
from dowse.cli.commands import setup, completion, doctor, audit, servers, bearer_tokens
