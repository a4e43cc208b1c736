import shutil
from pathlib import Path


def test_a_workspace_from_first_index_to_prune(dowse, library):
    assert "not indexed" in dowse.run("status", library).stdout
    assert dowse.run("index", cwd=library).stdout.startswith(f"{library} is indexed: 4 files, ")
    assert "4 indexed, 0 skipped, 0 pending" in dowse.run("status", library).stdout

    assert str(library) in dowse.run("clear", library).stdout
    assert dowse.json("status", library)["index"]["state"] == "not_found"

    dowse.json("index", library, "--force")
    shutil.rmtree(library)
    (row,) = [line for line in dowse.run("list").stdout.splitlines() if line.endswith(str(library))]
    assert row.startswith("vanished")
    assert f"Dropped {library}\n" in dowse.run("prune").stdout
    assert str(library) not in [workspace["root"] for workspace in dowse.json("list")["results"]]


def test_files_gives_reasons(dowse, project):
    lines = dowse.run("files", cwd=project).stdout.splitlines()
    assert f"indexed  {Path('lending/fines.py')}" in lines
    assert any(line.startswith("skipped  logo.png  (binary") for line in lines)
    assert not any("scratch.py" in line for line in lines)


def test_why_takes_a_file_from_here_from_the_root_or_absolute(dowse, project, tmp_path):
    for here, arguments in (
        (project, ["--why", "scratch.py"]),
        (tmp_path, [project, "--why", "scratch.py"]),
        (tmp_path, ["--why", project / "scratch.py"]),
    ):
        (line,) = dowse.run("files", *arguments, cwd=here).stdout.splitlines()
        assert line.startswith("skipped") and ".gitignore" in line


def test_pause_and_resume(dowse, project):
    try:
        assert "paused" in dowse.run("pause").stdout
        assert "paused" in dowse.run("status", project).stdout
    finally:
        assert dowse.json("resume")["paused"] is False


def test_daemon_status_and_stop_start_nothing(own_dowse):
    assert own_dowse.json("daemon", "status") == {"running": False, "pid": None}
    assert own_dowse.run("daemon", "stop").returncode == 0
    assert not own_dowse.home.exists()

    own_dowse.without_model().json("list")
    pid = own_dowse.json("daemon", "status")["pid"]
    assert f"pid {pid}" in own_dowse.run("daemon", "stop").stdout
    assert "not running" in own_dowse.run("daemon", "status").stdout
