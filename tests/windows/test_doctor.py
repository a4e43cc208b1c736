"""What `dowse doctor` finds on Windows."""

import contextlib
import ctypes
import json
import winreg

import ntsecuritycon
import pytest
import win32security

from cli.scratch_user import as_scratch_user
from dowse.cli import checks, windows_access

EVERYONE = "S-1-1-0"


@contextlib.contextmanager
def without_the_runtime():
    """Wine refuses a library to each new process while its override is empty."""
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, r"Software\Wine\DllOverrides") as overrides:
        winreg.SetValueEx(overrides, "*msvcp140", 0, winreg.REG_SZ, "")
        try:
            yield
        finally:
            winreg.DeleteValue(overrides, "*msvcp140")


def open_to(folder, *trustees):
    entries = win32security.ACL()
    for trustee in map(win32security.ConvertStringSidToSid, trustees):
        entries.AddAccessAllowedAce(win32security.ACL_REVISION, ntsecuritycon.FILE_ALL_ACCESS, trustee)
    which = win32security.DACL_SECURITY_INFORMATION | win32security.PROTECTED_DACL_SECURITY_INFORMATION
    win32security.SetNamedSecurityInfo(str(folder), win32security.SE_FILE_OBJECT, which, None, None, entries, None)


def faults(installation, user):
    reply = json.loads(installation.run("doctor", "--json", **as_scratch_user(installation, user)).stdout)
    return {result["check"]: result for result in reply["results"] if not result["ok"]}


def test_a_healthy_installation(dowse, tmp_path):
    dowse.json("prune")  # A workspace that another test deleted would count as a fault.
    assert faults(dowse, tmp_path) == {}


def test_owner_only_is_said_only_if_it_is_so(tmp_path):
    open_to(tmp_path, windows_access.current_user())
    assert checks._check_folder(tmp_path).detail.endswith("owner-only.")

    open_to(tmp_path, windows_access.current_user(), EVERYONE)
    found = checks._check_folder(tmp_path)
    assert not found.ok and "open to other users" in found.detail
    assert f"/remove:g *{EVERYONE}" in found.cure


@pytest.mark.skipif(not hasattr(ctypes.windll.ntdll, "wine_get_version"), reason="Only Wine can hide a library.")
def test_a_missing_runtime_is_not_blamed_on_the_network(own_dowse, tmp_path):
    with without_the_runtime():
        found = faults(own_dowse, tmp_path / "user")
    assert found.keys() == {"C++ runtime", "model"}
    assert all("Visual C++ Redistributable" in fault["cure"] for fault in found.values())
    assert "network" not in found["model"]["detail"]
