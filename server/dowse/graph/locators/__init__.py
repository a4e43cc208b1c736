"""Finding the module behind an import. This is the only part of resolution with code for each ecosystem."""

from dowse.graph.locators.base import Locator
from dowse.graph.locators.go import GoLocator
from dowse.graph.locators.java import JavaLocator
from dowse.graph.locators.javascript import JavaScriptLocator
from dowse.graph.locators.paths import PathLocator
from dowse.graph.locators.python import PythonLocator
from dowse.graph.locators.rust import RustLocator

LOCATORS: dict[str, type[Locator]] = {
    "python": PythonLocator,
    "javascript": JavaScriptLocator,
    "go": GoLocator,
    "rust": RustLocator,
    "java": JavaLocator,
    "paths": PathLocator,
}
