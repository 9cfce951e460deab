name: Deep run
on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  deep:
    runs-on: ubuntu-latest
    timeout-minutes: 300
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: pip install .
      # The run's id is a fresh seed, and a failure prints the command that replays it.
      - run: pytest -q --verify-deep --verify-seed="$GITHUB_RUN_ID" --junitxml=deep.xml
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: verdicts
          path: deep.xml
  coq:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq --no-install-recommends coq make
      - run: pip install .
      - run: python tests/certify.py library gallery pg reps
