#!/usr/bin/env bash
# Installs the programs that the test suites need besides Node.js.
set -euo pipefail

has_pytest() { python3 -c 'import ensurepip, pip, pytest, venv'; }
# Before 1.20, Go's own lines cannot be told from those that a test prints, and the tests require that.
has_go() { [[ $(go env GOVERSION) == go1.[2-9][0-9]* ]]; }

packages=(git chromium make openssh-client bubblewrap socat iproute2 python3-setuptools-whl python3-wheel-whl)
# A toolchain that is on PATH already is kept, since Debian's is often older.
command -v cargo >/dev/null || packages+=(cargo)
command -v cc >/dev/null || packages+=(gcc libc6-dev)
has_pytest 2>/dev/null || packages+=(python3-pip python3-venv python3-pytest)
if ! has_go 2>/dev/null; then
  if command -v micromamba >/dev/null; then
    micromamba create -y -q -p /usr/local/lib/conda-go -c conda-forge go-nocgo=1.26
    ln -sf /usr/local/lib/conda-go/bin/go /usr/local/bin/go
    hash -r
  else
    packages+=(golang-go)
  fi
fi

# pi needs Node 22. The host tests look for it as `node22` when they run on an older one.
if ! node -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)' && ! command -v node22 >/dev/null; then
  command -v micromamba >/dev/null || { echo "Put Node 22.19 or newer on PATH as node22." >&2 && exit 1; }
  micromamba create -y -q -p /usr/local/lib/conda-node22 -c conda-forge nodejs=22
  ln -sf /usr/local/lib/conda-node22/bin/node /usr/local/bin/node22
fi

if ! command -v temporal >/dev/null && command -v micromamba >/dev/null; then
  micromamba create -y -q -p /usr/local/lib/conda-temporal -c conda-forge temporalio-cli
  ln -sf /usr/local/lib/conda-temporal/bin/temporal /usr/local/bin/temporal
fi

export DEBIAN_FRONTEND=noninteractive
apt-get update -qq
apt-get install -y -qq --no-install-recommends "${packages[@]}" >/dev/null

has_pytest || { echo "The first python3 on PATH needs pytest and venv." >&2 && exit 1; }
has_go || { echo "The first go on PATH must be 1.20 or newer." >&2 && exit 1; }
