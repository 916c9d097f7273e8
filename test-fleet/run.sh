#!/bin/sh
# Builds the fleet package, and tests it against a real Temporal server.
set -e
cd "$(dirname "$0")/.."
command -v temporal >/dev/null || {
  echo "This needs \`temporal\` on PATH: conda-forge has it as temporalio-cli." >&2
  exit 2
}
cmp -s fleet/package-lock.json fleet/node_modules/.installed || {
  (cd fleet && npm ci --ignore-scripts && cp package-lock.json node_modules/.installed)
}
node_modules/.bin/tsc -p fleet
npm run -s build --prefix fleet
exec sh test/support/on-loopback.sh node_modules/.bin/vitest run --config test-fleet/vitest.config.ts "$@"
