#!/usr/bin/env bash
# Installs goalseal outside the checkout as a user would, from a `tarball` or a `git-url`, and runs the demo from it.
set -euo pipefail
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

case $1 in
  tarball) npm pack --silent --pack-destination "$scratch" && source=$(echo "$scratch"/goalseal-*.tgz) ;;
  git-url) source="git+file://$checkout#$(git rev-parse HEAD)" ;;
esac

mkdir "$scratch/user" "$scratch/tmp"
cd "$scratch/user"
echo '{ "private": true }' >package.json
npm install --no-audit --no-fund "$source"

cp node_modules/goalseal/examples/library.mjs .
mkdir "$scratch/home"
export HOME=$scratch/home TMPDIR=$scratch/tmp
unset GOALSEAL_HOME XDG_STATE_HOME
node library.mjs | grep '^done'

node_modules/.bin/goalseal demo --json >ending.json
node -e 'require("node:assert").equal(require("./ending.json").status, "done")'
