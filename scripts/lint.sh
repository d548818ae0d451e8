#!/usr/bin/env bash
# Checks the format and style of all code.
#
#   scripts/lint.sh [format|python|shell|script|target|host]...    (default: all)
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/setup.sh test lint
jobs=$(nproc)

# The project's own files with these names, NUL-separated. Test data is written to be odd.
files() {
  git ls-files -z --cached --others --exclude-standard -- "$@" \
    ':!unittests/cases' ':!unittests/inputs' ':!unittests/samples'
}

check_format() {
  files '*.c' '*.h' '*.cpp' '*.cxx' '*.js' | xargs -0 clang-format-19 --dry-run --Werror
}

check_python() {
  files '*.py' | xargs -0 /usr/bin/flake8
  files '*.py' ':!unittests' | xargs -0 /usr/bin/mypy --strict --scripts-are-modules
}

check_shell() {
  files '*.sh' '*.bash' .ci/run | xargs -0 shellcheck
}

check_script() {
  # Debian keeps ESLint's modules where only its own build of Node.js looks by itself.
  NODE_PATH=/usr/share/nodejs /usr/bin/eslint --format unix analyzer/html/page
  /usr/bin/tsc -p analyzer/html/page
}

# Reads file names, and takes the compiler's flags.
tidy() {
  xargs -0 -r -P "$jobs" -I{} clang-tidy-19 --quiet {} -- -Iruntime/include "$@"
}

check_target() {
  local cortex_m=(--target=thumbv7m-none-eabi -isystem /usr/include/newlib
    -Iruntime/ports/cortex-m -Iruntime/src -DTAG_DEST=CT_DEVICE_DRV)
  files 'runtime/src/*.c' | tidy "${cortex_m[@]}"
  files 'runtime/*.cxx' | tidy -std=c++17
  files runtime/ports/hosted/ct_hosted.c runtime/ports/hosted/ct_heap.c | tidy
  files unittests/runtime/scripted_target.c | tidy -Iruntime/ports/generic \
    -DTAG_DEST=CT_DEVICE_DRV -DCT_UNIT_TABLE
  files 'examples/*.c' 'benchmarks/*.c' ':!*/mega2560.c' ':!*/ppce500.c' ':!*/riscv-virt.c' |
    tidy "${cortex_m[@]}" -Iexamples/board -Iexamples/kernel/os -DKERNEL_HOOKS -DGAP=0
  files '*/mega2560.c' | tidy --target=avr -mmcu=atmega2560 -isystem /usr/lib/avr/include
  files '*/ppce500.c' | tidy --target=powerpc-none-elf -ffreestanding
  files '*/riscv-virt.c' | tidy --target=riscv32-none-elf -ffreestanding
  # The files of wrapmaps/ need each RTOS's own headers.
}

check_host() {
  cmake --preset release >/dev/null
  cmake --build --preset release --target ct_analyzer # It includes a generated file.
  # The build's own units, each of which joins the files of one folder. Clang 19 sees a deprecated
  # call inside libstdc++ 12's own std::stable_sort, and does not know all of GCC's warnings.
  local extra=(-Wno-deprecated-declarations -Wno-unknown-warning-option)
  run-clang-tidy-19 -quiet -j "$jobs" -p build -config-file .clang-tidy \
    "${extra[@]/#/-extra-arg=}" '\.(cpp|cxx)$'
  files 'unittests/fuzz/*.cpp' | tidy -std=c++20 -I. -isystem "$(llvm-config-22 --includedir)"
}

[[ $# -gt 0 ]] || set -- format python shell script target host
for part in "$@"; do
  echo "lint: $part"
  "check_$part"
done
