name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-22.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        part: [lint, test, test-newest, e2e]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          # The last is the default; Harbor and test-newest need the others.
          python-version: |
            3.15
            3.12
            3.11
      - uses: actions/setup-node@v4
        with:
          node-version: "20"
      - run: .ci/run ${{ matrix.part }}
