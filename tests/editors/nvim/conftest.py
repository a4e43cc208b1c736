import pytest

from editors.nvim.driver import Neovim
from support import LIBRARY, write


@pytest.fixture
def project(tmp_path):
    return write(tmp_path / "library", LIBRARY | {".git/HEAD": "ref: refs/heads/main\n"})


@pytest.fixture
def neovim(dowse, tmp_path):
    """Starts Neovim in a folder, with some files open."""
    started = []

    def start(folder, *files, **options):
        started.append(Neovim(dowse, tmp_path / "neovim", folder, *files, **options))
        return started[-1]

    yield start
    for editor in started:
        editor.close()
