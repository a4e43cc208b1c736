"""A script that succeeds only in a Python that has wheels of every dependency. Any Python may be asked to run it."""

import platform
import sys
import sysconfig

# Windows on Arm has no wheels of its own, and runs those for x64 under emulation.
is_right_processor = {
    "win32": sysconfig.get_platform() == "win-amd64",
    "darwin": platform.machine() == "arm64",
}.get(sys.platform, sys.maxsize > 2**32)
is_usual_build = platform.python_implementation() == "CPython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
sys.exit(not ((3, 11) <= sys.version_info < (3, 15) and is_usual_build and is_right_processor))
