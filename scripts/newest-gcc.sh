#!/usr/bin/env bash
# Installs the newest GCC that the project supports from conda-forge, and prints its path.
#
#   CT_NEW_GCC=$(scripts/newest-gcc.sh) scripts/test.sh
set -euo pipefail

version=16
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/ct-instrument-gcc-$version
gcc=$prefix/bin/x86_64-conda-linux-gnu-gcc

if [[ ! -x $gcc ]]; then
  if ! command -v micromamba >/dev/null; then
    echo "newest-gcc.sh: error: install micromamba, or set CT_NEW_GCC to GCC 15 or later" >&2
    exit 2
  fi
  micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge \
    "gxx_linux-64=$version" >&2
fi
echo "$gcc"
