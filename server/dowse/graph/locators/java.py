"""Java's classes, whose paths end as their qualified names do."""

from dowse.graph.files import File
from dowse.graph.locators.base import Located, Locator
from dowse.graph.values import Module


def _agree(path: str, wanted: str) -> bool:
    """The workspace's root may lie above the packages, or within them."""
    return f"/{path}".endswith(f"/{wanted}") or f"/{wanted}".endswith(f"/{path}")


class JavaLocator(Locator):
    def locate(self, importer: File, module: str) -> Located | None:
        parts = module.split(".")
        count = next((number for number, part in enumerate(parts) if part[:1].isupper()), len(parts))
        package, root = "/".join(parts[:count]), self.files.snapshot.root.name
        field, name = ("file_stem", parts[count]) if count < len(parts) else ("file_folders", parts[-1])
        folders = [file.folder for file in self.files.with_term(field, name) if file.path.endswith(".java")]
        for folder in sorted(set(folders), key=lambda folder: ("/test/" in folder, folder)):
            if _agree(f"{root}/{folder}".rstrip("/"), package):
                return Module(None, folder, "java"), parts[count:]
        return None
