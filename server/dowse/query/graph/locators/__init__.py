"""Finding the module behind an import. A dialect names the locator that its imports go through."""

from dowse.query.graph.locators.base import Locator
from dowse.query.graph.locators.go import GoLocator
from dowse.query.graph.locators.java import JavaLocator
from dowse.query.graph.locators.javascript import JavaScriptLocator
from dowse.query.graph.locators.paths import PathLocator
from dowse.query.graph.locators.python import PythonLocator
from dowse.query.graph.locators.rust import RustLocator

LOCATORS: dict[str, type[Locator]] = {
    "python": PythonLocator,
    "javascript": JavaScriptLocator,
    "go": GoLocator,
    "rust": RustLocator,
    "jvm": JavaLocator,
    "paths": PathLocator,
}
