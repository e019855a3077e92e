name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  nox:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        session: [lint, typecheck, integration, installs, docs]
        python: ["3.11"]
        include:
          - { session: test, python: "3.11" }
          - { session: test, python: "3.12" }
          - { session: test, python: "3.13" }
          - { session: test, python: "3.14" }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install nox uv
      - run: nox -s ${{ matrix.session }}
