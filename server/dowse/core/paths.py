"""Paths inside a workspace, which use "/" and spell the root as ""."""

from collections.abc import Iterator


def join(*parts: str) -> str:
    return "/".join(filter(None, parts))


def folders_upward(folder: str) -> Iterator[str]:
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]
    yield ""
