name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        node: [20, 22, 24]
    # Root on Debian, so that .ci/run can install what it needs. Bubblewrap needs namespaces, which take --privileged,
    # and the tests of process clean-up need an init that reaps orphans.
    container:
      image: node:${{ matrix.node }}-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # Git refuses a checkout that belongs to the runner's user.
      - run: chown -R root .
      - run: bash .ci/run

  # No Mac has run this job yet, so it does not fail the workflow.
  macos:
    runs-on: macos-latest
    timeout-minutes: 20
    continue-on-error: true
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: npm ci
      - run: node bin/vralphy.js tutorial --sandbox on
      - run: npm test
