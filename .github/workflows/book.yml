name: book

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: { python-version: "3.11", cache: pip }
      - run: python run.py lint
      - run: python run.py lock --check

  # The first answer to a pull request: nbval on the notebooks that it changes.
  changed-notebooks:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with: { fetch-depth: 2 }
      - uses: actions/setup-python@v7
        with: { python-version: "3.11", cache: pip }
      - run: |
          git diff --name-only --diff-filter=d HEAD^ -- 'chapters/*.ipynb' |
            xargs python run.py test tests/notebooks/test_conventions.py

  floors:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: { python-version: "3.11", cache: pip }
      - run: python run.py floors

  test:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14", "3.15"]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: { python-version: "${{ matrix.python }}", cache: pip }
      - run: python run.py test

  other-systems:
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: { python-version: "3.13", cache: pip }
      - run: python run.py book
      - run: python run.py test

  book:
    runs-on: ubuntu-latest
    env:
      REQUIRE_BROWSER: "1"
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with: { python-version: "3.11", cache: pip }
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq fonts-noto-cjk nginx-light
      - run: python run.py pdf
      - run: python run.py translate --check
      - run: python run.py test --all tests/pages tests/packaging tests/notebooks/test_edits.py
      # Set the repository's variable SOLUTIONS to 0 to publish without them.
      - if: vars.SOLUTIONS == '0'
        run: python run.py pdf --no-solutions
      - run: cp _build/*.pdf _build/html
      - uses: actions/upload-pages-artifact@v5
        with: { path: _build/html }

  publish:
    if: github.event_name == 'push'
    needs: [lint, floors, test, other-systems, book]
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
