#!/usr/bin/env bash
# Installs what is missing, builds into build/ and runs every test.
# Arguments go to pytest, as in: scripts/test.sh -k depend
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh test
cmake --preset release
cmake --build --preset release
ctest --preset release
pytest-3 -q -n 2 unittests/system "$@"
