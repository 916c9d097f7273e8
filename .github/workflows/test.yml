name: Test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, current]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      # Without this, the tests of the sandbox are skipped.
      - run: |
          sudo apt-get update && sudo apt-get install -y bubblewrap
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
        if: runner.os == 'Linux'
      - run: npm ci
      - run: npm start
      - run: node dist/goalseal.cjs demo release-readiness
      # The tests' scripted agents are POSIX shell scripts.
      - run: npm test && npm run test:slow
        if: runner.os != 'Windows'
