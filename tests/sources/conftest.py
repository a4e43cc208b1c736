import pytest


@pytest.fixture
def tree(tmp_path):
    """Writes files into a workspace that lies under folders that would be ignored inside one."""

    workspace = tmp_path.resolve() / ".hidden/node_modules/work"

    def write(files, root=workspace):
        root.mkdir(parents=True, exist_ok=True)
        for name, content in (files if isinstance(files, dict) else dict.fromkeys(files, "x\n")).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return root

    return write
