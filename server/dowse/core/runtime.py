"""The Visual C++ runtime, which onnxruntime needs on Windows. Neither Python nor a new Windows comes with it."""

import sys

CURE = "Install the latest Microsoft Visual C++ Redistributable (x64)"
_LIBRARIES = ("msvcp140.dll", "msvcp140_1.dll")


def is_missing() -> bool:
    if sys.platform == "win32":
        import ctypes

        try:
            for name in _LIBRARIES:
                ctypes.WinDLL(name)
        except OSError:
            return True
    return False
