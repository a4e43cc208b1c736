import json

from cli.scratch_user import as_scratch_user
from platforms import needs_posix_permissions
from support import Installation, write


def doctor(installation, *flags):
    return installation.run("doctor", *flags, **as_scratch_user(installation, installation.home.with_name("user")))


def faults(installation):
    done = doctor(installation, "--json")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    found = {result["check"]: result for result in json.loads(done.stdout)["results"] if not result["ok"]}
    assert all(fault["cure"] for fault in found.values())
    return found


def test_a_healthy_installation(dowse, project):
    dowse.json("prune")  # A workspace that another test deleted would count as a fault.
    done = doctor(dowse)
    assert done.returncode == 0, done.stdout
    assert all(check in done.stdout for check in ("state folder", "dependencies", "daemon", "settings", "model"))


@needs_posix_permissions
def test_several_faults_are_all_named(own_dowse, tmp_path):
    own_dowse.without_model().configure("[indexing\n")
    own_dowse.home.chmod(0o755)
    write(tmp_path, {"site/rich-1.0.dist-info/METADATA": "Name: rich\nVersion: 1.0\n"})
    own_dowse.env["PYTHONPATH"] = str(tmp_path / "site")
    found = faults(own_dowse)
    assert "chmod 700" in found["state folder"]["cure"]
    assert "rich 1.0" in found["dependencies"]["detail"]
    assert "config.toml" in found["settings"]["detail"]
    assert "model" in found
    assert f"Cure: {found['settings']['cure']}" in doctor(own_dowse).stdout


def test_a_state_folder_that_is_a_file(tmp_path):
    found = faults(Installation(write(tmp_path, {"home": ""}) / "home"))
    assert "DOWSE_HOME" in found["state folder"]["cure"] and "daemon" in found
