"""Real VS Code with the packaged extension: code-server on 127.0.0.1, in headless Chromium."""
