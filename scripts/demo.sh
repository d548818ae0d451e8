#!/bin/bash
# Builds the tools, instruments the firmware in examples/kernel, runs it under QEMU and reports.
# With CT_BIN set, takes the tools from that folder. CT_DEMO_OUT is where the results go.
set -euo pipefail
if [ -n "${CT_BIN:-}" ]; then
  CT_BIN=$(realpath "$CT_BIN")
fi
cd "$(dirname "$0")/.."

step() { printf '\n== %s\n\n' "$1"; }

if [ -z "${CT_BIN:-}" ]; then
  step "Building the tools"
  scripts/setup.sh demo
  cmake -G Ninja -B build --log-level=WARNING
  cmake --build build --target ct-instrument ct-cc ct-report
  CT_BIN=$PWD/build/bin
fi
export PATH="$CT_BIN:$PATH"

# Relative by default, as make cannot take a space in the checkout's path.
out=${CT_DEMO_OUT:-../../build/demo}
cd examples/kernel
step "Instrumenting the firmware and running it on an emulated Cortex-M3"
make --always-make --silent run OUT="$out"

for view in coverage memory tasks waits stacks profile; do
  step "ct-report $view"
  ct-report "$view" --db "$out/sites" "$out/run.ctc"
done

ct-report html --title "Thermometer demo" --db "$out/sites" -o "$out/report.html" "$out/run.ctc"
printf '\nThe whole report, for a browser: %s\n' "$(realpath "$out/report.html")"
