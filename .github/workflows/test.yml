name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        # Linux and macOS, each on amd64 and arm64.
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15]
        # The oldest release that go.mod allows, and the newest.
        go: ["1.26.0", stable]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      GOTOOLCHAIN: local
      GOFLAGS: -timeout=45m
      # The default on macOS lies behind a symbolic link, and is too long for the path of a Unix socket.
      TMPDIR: ${{ startsWith(matrix.runner, 'macos') && '/private/tmp' || '/tmp' }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: ${{ matrix.go }}
      - run: make all
      - run: make test
