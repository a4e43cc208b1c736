import subprocess
import sys

from dowse.core import audit
from http_support import add_token, serving
from platforms import needs_posix_processes


def test_the_command_shows_who_called_what_and_who_was_turned_away(own_dowse, library):
    assert own_dowse.without_model().run("audit").returncode == 1
    token = add_token(own_dowse, "builder", library)
    with serving(own_dowse, "--root", library) as server:
        server.call(token, "find_symbol", name="overdue_fee")
        server.post("wrong")
    [workspace] = own_dowse.json("list")["results"]
    own_dowse.kill_daemon()

    def shown(*filters):
        return [
            (each["client"], each["tool"], each["outcome"]) for each in own_dowse.json("audit", *filters)["results"]
        ]

    call = ("token:builder", "find_symbol", "ok")
    assert shown() == [
        ("cli", "token_add", "ok"),
        ("cli", "serve_http", "ok"),
        call,
        ("http", "authenticate", "refused"),
        ("cli", "list", "ok"),
    ]
    assert shown("--workspace", workspace["id"]) == shown("--client=token:builder", "--since=2020-01-01") == [call]
    assert (shown("--since=2999-01-01T10:00+02:00"), shown("--limit=1")) == ([], [("cli", "list", "ok")])
    assert not own_dowse.json("daemon", "status")["running"]


def test_a_clients_name_stays_text_and_a_damaged_line_hides_no_other(own_dowse, monkeypatch):
    monkeypatch.setenv("DOWSE_HOME", str(own_dowse.home))
    audit.record_command("first")
    with (own_dowse.home / "logs/audit.jsonl").open("ab") as log:
        log.write(b'{"client": "\xff\n')
    audit.record(audit.Entry(client="\x1b[2J\nforged", tool="last"))
    done = own_dowse.run("audit")
    assert len(done.stdout.splitlines()) == 3 and "<U+001B>[2J<U+000A>forged" in done.stdout
    assert "1 damaged line" in done.stderr


def test_it_is_rotated_and_read_across_its_files(tmp_path, monkeypatch):
    monkeypatch.setenv("DOWSE_HOME", str(tmp_path))
    monkeypatch.setattr(audit, "_FILE_BYTES", 1)
    for number in range(9):
        audit.record_command(str(number))
    assert [entry.tool for entry in audit.read()] == ["5", "6", "7", "8"]


@needs_posix_processes
def test_a_full_disk_leaves_no_half_line(tmp_path, monkeypatch):
    import resource

    monkeypatch.setenv("DOWSE_HOME", str(tmp_path))
    audit.record_command("before")
    subprocess.run(
        [sys.executable, "-c", "from dowse.core import audit; audit.record_command('lost')"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200)),
        check=True,
    )
    audit.record_command("after")
    assert [entry.tool for entry in audit.read()] == ["before", "after"]
