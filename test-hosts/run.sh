#!/bin/sh
# Runs the host tests where nothing but loopback can be reached, if the system can arrange that.
set -e
cd "$(dirname "$0")/.."
cmp -s test-hosts/package-lock.json test-hosts/node_modules/.installed || {
  # pi asks for Node 22, and `npm run` passes the project's engine-strict on to this install.
  (cd test-hosts && npm ci --no-engine-strict && cp package-lock.json node_modules/.installed)
}

exec sh test/support/on-loopback.sh node_modules/.bin/vitest run --config test-hosts/vitest.config.ts "$@"
