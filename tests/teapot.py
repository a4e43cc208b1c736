"""A Python package, laid out as pip would install it."""

from support import write

SITE = "lib/python3.11/site-packages"
QUESTION = "how do I make tea"
_SOURCE = '''def brew_pot(leaves):
    """Make a pot of tea from loose leaves."""


@deprecated("Use brew_pot")
def stew(bags):
    """Make strong tea from bags."""


def _rinse(pot):
    """Clean out the old tea."""
'''


def with_teapot(project, environment=None):
    """Makes the project depend on teapot 1.0, which goes into its `.venv` unless another place is given."""
    info = "teapot-1.0.dist-info"
    installed = {
        "pyvenv.cfg": "version = 3.11.7\n",
        f"{SITE}/teapot/__init__.py": _SOURCE,
        f"{SITE}/{info}/METADATA": "Metadata-Version: 2.1\nName: teapot\nVersion: 1.0\nSummary: Brews tea\n",
        f"{SITE}/{info}/RECORD": f"teapot/__init__.py,,\n{info}/METADATA,,\n",
    }
    write(environment or project / ".venv", installed)
    return write(project, {"requirements.txt": "teapot==1.0\n"})
