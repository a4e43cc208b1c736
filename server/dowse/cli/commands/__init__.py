"""Every command, in the order of `dowse --help`. These modules all load on each run, so they import slow things late."""

# isort: off
from dowse.cli.commands import finding, indexing, upkeep, doctor, servers

__all__ = ["doctor", "finding", "indexing", "servers", "upkeep"]
