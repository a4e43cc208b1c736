"""Who may use a folder on Windows, where an access list says so and the permission bits mean nothing."""

import sys
from pathlib import Path

assert sys.platform == "win32"

import pywintypes  # noqa: E402
import win32api  # noqa: E402
import win32security  # noqa: E402

# The system and the administrators can open any file anyway, and the last two stand for a file's owner.
_NOT_OTHERS = ("S-1-5-18", "S-1-5-32-544", "S-1-3-0", "S-1-3-4")
# These only let a sandboxed app have what its user has.
_APP_CONTAINERS = "S-1-15-"
_EVERYONE = "S-1-1-0"
# Reading, writing and appending, by themselves or as a part of the generic rights.
_USE_OF_CONTENT = 0x7 | 0xD0000000


def current_user() -> str:
    """The user's security identifier, as text."""
    token = win32security.OpenProcessToken(win32api.GetCurrentProcess(), win32security.TOKEN_QUERY)
    user, _ = win32security.GetTokenInformation(token, win32security.TokenUser)
    return str(win32security.ConvertSidToStringSid(user))


def others_with_access(folder: Path) -> list[str]:
    """The identifiers of the other users and groups that may read or write the folder, or the files made in it."""
    try:
        descriptor = win32security.GetFileSecurity(str(folder), win32security.DACL_SECURITY_INFORMATION)
    except pywintypes.error as error:
        raise OSError(None, error.strerror) from error
    # No list, as on a FAT disk, means no limit.
    if (entries := descriptor.GetSecurityDescriptorDacl()) is None:
        return [_EVERYONE]
    allowed = {
        win32security.ConvertSidToStringSid(trustee)
        for (kind, _), rights, *_, trustee in map(entries.GetAce, range(entries.GetAceCount()))
        if kind == win32security.ACCESS_ALLOWED_ACE_TYPE and rights & _USE_OF_CONTENT
    }
    return sorted(each for each in allowed - {current_user(), *_NOT_OTHERS} if not each.startswith(_APP_CONTAINERS))
