"""The user's global ignore file. Only the user's own config can name it, never a repository's."""

import os
from pathlib import Path

from dulwich.config import ConfigFile

from dowse.client import environments
from dowse.sources.git.folder import values_in


def user_files() -> tuple[Path, ...]:
    """The default ignore file, then the user's configs, of which the last wins."""
    home = environments.shared_home()
    (settings, *_) = (*environments.usable([os.environ.get("XDG_CONFIG_HOME")]), home / ".config")
    named = environments.usable([os.environ.get("GIT_CONFIG_GLOBAL")])
    return Path(settings, "git/ignore"), *(
        map(Path, named) if named else (Path(settings, "git/config"), home / ".gitconfig")
    )


def global_ignore_file(top: Path) -> Path:
    """Raises ValueError or OSError if a config cannot be read. A relative path counts from the checkout's top."""
    found, *configs = user_files()
    for location in filter(os.path.isfile, configs):
        # If the config is a link, what it includes lies beside the link.
        for value in values_in(ConfigFile.from_path(location), (b"core",), b"excludesfile"):
            name = os.fsdecode(value)
            found = environments.shared_home() / name[2:] if name.startswith("~/") else top / name
    found = Path(os.path.normpath(found))
    # Such files are often links into a folder of dotfiles. A link in the checkout is not followed.
    return found if found.is_relative_to(top) else Path(os.path.realpath(found))
