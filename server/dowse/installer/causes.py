"""Why an install failed, read from what uv or pip printed."""

import platform
import re
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from urllib.request import getproxies

# pip warns of each try that fails, though a later one may work.
_PASSING = re.compile(r"Retrying \(Retry\(total=[1-9].*")
_FULL_DISK = re.compile(r"No space left on device|not enough space on the disk|quota exceeded", re.IGNORECASE)
_CERTIFICATE = re.compile(r"invalid peer certificate|CERTIFICATE_VERIFY_FAILED")
_PROXY = re.compile(r"ProxyError|tunnel error|Proxy Authentication Required|SOCKS error", re.IGNORECASE)
_NO_CONNECTION = re.compile(
    r"error sending request|dns error|network timeout|operation timed out|NewConnectionError|NameResolutionError"
    r"|(?:Read|Connect)TimeoutError|Connection (?:reset|aborted|broken)",
    re.IGNORECASE,
)
_NO_WHEEL = re.compile(
    r"(?:Because (?:all versions of )?|, and )([\w.-]+)\S* ha(?:s|ve) no (?:usable )?wheels"
    r"|No matching distribution found for ([\w.-]+)"
)


@dataclass(frozen=True)
class Cause:
    sentence: str
    # Other versions of the packages cannot mend a full disk or a dead network.
    may_lie_in_versions: bool = False


def full_disk(folder: Path) -> str:
    return f"The disk that holds {folder} is too full to install Dowse."


def diagnose(output: str, folder: Path) -> Cause:
    """pip also says that it found no distribution when it could not ask for one, so that cause is tried last."""
    words = " ".join(_PASSING.sub("", output).split())
    if _FULL_DISK.search(words):
        return Cause(full_disk(folder))
    if "Missing dependencies for SOCKS support" in words:
        return Cause("pip cannot download through a SOCKS proxy: install uv, which can.")
    if _CERTIFICATE.search(words):
        return Cause("The package index's certificate is not trusted: set SSL_CERT_FILE, or PIP_CERT for pip.")
    if _PROXY.search(words):
        return Cause("The proxy did not let the download of Dowse's packages through.")
    if _NO_CONNECTION.search(words):
        # Without HTTPS, uv words a dead proxy as it does a dead index.
        suspects = "the proxy and the network" if getproxies().keys() & {"http", "https", "all"} else "the network"
        return Cause(f"The package index could not be reached: check {suspects}.")
    if missing := _NO_WHEEL.search(words):
        machine = f"Python {platform.python_version()} on {sysconfig.get_platform()}"
        sentence = f"Dowse needs {missing[1] or missing[2]}, and the package index has no wheel of it for {machine}."
        return Cause(sentence, may_lie_in_versions=True)
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = [line for line in lines if line.lower().startswith(("error", "cause"))] or lines or ["nothing was printed"]
    return Cause(f"Dowse's packages could not be installed ({errors[-1][:300]}).", may_lie_in_versions=True)
