#!/usr/bin/env bash
# Installs the Debian 12 packages that are missing.
#
#   scripts/setup.sh [build|demo|test|lint]...    (default: demo)
#
# demo includes build, and test includes demo.
set -euo pipefail

build=(
  cmake ninja-build g++ make libclang-22-dev libclang-cpp22-dev llvm-22-dev libyaml-cpp-dev
  zlib1g-dev libzstd-dev node-d3 node-pako node-prismjs
  clang-22 # It holds the CMake package of libclang.
)
demo=(gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm)
test=(
  libgtest-dev libgmock-dev python3-pytest python3-pytest-xdist python3-jsonschema git
  libcpputest-dev
  clang-19 llvm-19 lld-19 libclang-rt-19-dev lld-22 libclang-rt-22-dev tcc sdcc sdcc-ucsim
  libc++-22-dev gcc-riscv64-unknown-elf gcc-avr avr-libc
  gcc-powerpc-linux-gnu libc6-dev-powerpc-cross gcc-arm-linux-gnueabihf libc6-dev-armhf-cross
  qemu-user qemu-system-misc qemu-system-ppc gdb-multiarch valgrind uftrace
  csmith libcsmith-dev libstb-dev googletest nlohmann-json3-dev libfmt-dev
  lcov gcovr diff-cover cmark-gfm protobuf-compiler python3-sarif-python-om
  chromium chromium-driver python3-selenium poppler-utils
  ccache distcc dpkg-dev file
)
lint=(clang-19 clang-format-19 clang-tidy-19 flake8 mypy shellcheck eslint node-typescript)

wanted=()
for group in "${@:-demo}"; do
  case $group in
    build) wanted+=("${build[@]}") ;;
    demo) wanted+=("${build[@]}" "${demo[@]}") ;;
    test) wanted+=("${build[@]}" "${demo[@]}" "${test[@]}") ;;
    lint) wanted+=("${lint[@]}") ;;
    *)
      echo "setup.sh: error: there is no group '$group'; choose build, demo, test or lint" >&2
      exit 2
      ;;
  esac
done

if ! command -v dpkg-query >/dev/null; then
  echo "setup.sh: this is not Debian; going on as if these were installed: ${wanted[*]}" >&2
  exit 0
fi

missing=()
for package in "${wanted[@]}"; do
  if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
    missing+=("$package")
  fi
done
[[ ${#missing[@]} -gt 0 ]] || exit 0

echo "Installing ${missing[*]}"
as_root=(env DEBIAN_FRONTEND=noninteractive)
[[ $EUID -eq 0 ]] || as_root=(sudo "${as_root[@]}")
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
