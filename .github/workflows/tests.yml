# This workflow has been checked with actionlint, but has never run. See docs/contributing.md.
name: Tests

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # The Makefile takes Chromium and Wine from Debian, and the agents' tests make a network namespace.
    container:
      image: node:20-bookworm
      options: --init --shm-size 2g --cap-add SYS_ADMIN --security-opt apparmor=unconfined
    steps:
      - run: apt-get update -qq && apt-get install -qq -y python3-venv
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # The checkout belongs to the runner's user, and the steps run as root.
      - run: git config --system --add safe.directory "$GITHUB_WORKSPACE"
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run

  desktop:
    name: ${{ matrix.system }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      # One command a step, since PowerShell goes on after a program has failed.
      - run: python -m pip install "uv>=0.9,<0.14"
      - run: uv venv --python ${{ matrix.python }}
      - name: Install the wheel
        run: uv pip install --compile-bytecode -r requirements.lock .
      - name: The tests of `make test test-faults`
        run: >-
          uv run --no-project pytest -q -ra -n 2 --dist worksteal
          --ignore tests/editors --ignore tests/services --ignore tests/agents --ignore tests/windows
      - name: The tests of `make test-windows`
        if: ${{ !cancelled() && runner.os == 'Windows' }}
        run: uv run --no-project pytest -q -ra tests/windows
